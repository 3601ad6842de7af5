"""XML of any schema to a document. Sitemaps and feeds are left to `sitemaps`."""
