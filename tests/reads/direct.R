# DADA2 called directly on its own sample reads, paired and then forward only: the answer to compare with.
suppressMessages(library(dada2))
example <- function(name) system.file("extdata", name, package = "dada2")
forward <- example(c("sam1F.fastq.gz", "sam2F.fastq.gz"))
reverse <- example(c("sam1R.fastq.gz", "sam2R.fastq.gz"))
infer <- function(files) dada(files, learnErrors(files), verbose = 0)
finish <- function(variants, filtered, name) {
  counts <- removeBimeraDenovo(makeSequenceTable(variants), method = "consensus")
  set.seed(100)
  taxonomy <- assignTaxonomy(counts, example("example_train_set.fa.gz"), tryRC = TRUE)
  write.csv(t(counts), paste0(name, "-counts.csv"))
  write.csv(taxonomy, paste0(name, "-taxonomy.csv"), na = "")
  write.csv(filtered, paste0(name, "-filtered.csv"))
}

f <- c("f1", "f2")
r <- c("r1", "r2")
filtered <- filterAndTrim(
  forward, f, reverse, r, trimLeft = c(10, 5), truncLen = c(150, 130), maxN = 0, maxEE = 2, truncQ = 2, rm.phix = TRUE
)
finish(setNames(mergePairs(infer(f), f, infer(r), r), c("sam1", "sam2")), filtered, "paired")

s <- c("s1", "s2")
filtered <- filterAndTrim(forward, s, trimLeft = 10, truncLen = 150, maxN = 0, maxEE = 2, truncQ = 2, rm.phix = TRUE)
finish(setNames(infer(s), c("sam1", "sam2")), filtered, "single")
