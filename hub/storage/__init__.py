"""Where the hub keeps things: SQL tables, and named blobs in a local folder or an S3 bucket.

Start with `database` for the tables, and with `blob_store` for the interface that `local_store`
and `bucket` implement. `blobs` keeps documents in either, and `home` chooses between them.
What rows and blobs mean is left to the folders above, and the index has stores of its own.
"""
