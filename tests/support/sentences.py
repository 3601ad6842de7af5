"""Texts in which `otter` and `kelp` are in one sentence, and in two."""

ONE_SENTENCE = [
    "An otter under s. 5 eats kelp.",
    "An otter of the U.S. Navy eats kelp.",
    "An otter in Order No. 3 eats kelp.",
    "An otter (R.S.C. 1985, c. C-34, ss. 4.1 and 5) eats kelp.",
    "An otter of Acme Inc. and Mr. J. Smith eats kelp; it may, e.g. daily.",
    "Une otter, selon l'art. L. 121-1, al. 2, mange du kelp.",
    "Ein otter nach § 5 Abs. 2 vom 3. Mai 2024 (BGBl. 2024) frisst kelp.",
    "𝒜𝒜𝒜𝒜𝒜𝒜𝒜𝒜𝒜𝒜𝒜𝒜 words. An otter kelp. More.",
]
TWO_SENTENCES = [
    "An otter swims. It eats kelp.",
    "an otter swims . it eats kelp .",
    "An otter is under section 5. The kelp is not.",
    "Is it an otter? No. It is kelp.",
    "An otter said no. The kelp did not.",
    "It is the otter's. The kelp is not.",
    "He said “an otter.” Then came kelp.",
    "An otter obeys the Act. (2) The kelp does not.",
    "An otter\nand kelp",
    "otter 游泳。吃 kelp",
]
