"""What a site's other pages say about one page's change.

Start with `samples`, the evidence for stamps. `sitewide` uses it to tell a banner, `groups` joins
the same edit on several pages, and `waiting` holds a change back until the others have been seen.
"""
