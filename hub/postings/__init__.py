"""How the index encodes postings (`codec`) and checks them. `hub/index` stores the bytes."""
