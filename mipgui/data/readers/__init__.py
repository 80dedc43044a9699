"""From the bytes of a user's files to one cohort. `mipgui.data.load` is the way in.

Files pass through three stages:

formats   bytes to sheets, one module a format. `files` opens them, and `registry` lists the formats.
layouts   one grid to a count table (`counts`) or to metadata or taxonomy (`records`). `header` and
          `conventions` tidy it first, and `roles` guesses which it is.
joins     all the files together. `parts` opens them, `recognition` settles what each holds, `merging` and
          `joining` put them together by id, and `assembly` runs the whole.

The stages share:

cells       the `Grid`, and what a cell's text says: a number, an id, a heading, a lineage or a microbe
sheets      what a format hands back
annotation  the lineages, sequences and metadata in columns of text
limits      the sizes past which a file is refused
"""
