# DADA2 from filtering to taxonomy, run in a folder that mipgui has filled.
# In: settings.dcf, 1F.fastq.gz and 1R.fastq.gz for sample 1 and so on, and perhaps reference.fa.gz.
# Out: counts.csv, kept.csv and perhaps taxonomy.csv, with samples by number.
step <- function(name, done = 0) {
  cat("\nstep", name, done, "\n")
  flush(stdout())
}
step("filter")
suppressMessages(library(dada2))
settings <- lapply(as.data.frame(read.dcf("settings.dcf")), function(text) scan(text = text, quiet = TRUE))
threads <- settings$threads
samples <- as.character(seq_len(settings$samples))
ends <- c("F", "R")[seq_along(settings$trimLeft)]
paired <- length(ends) == 2
raw <- function(sample, end) paste0(sample, end, ".fastq.gz")
filtered <- function(sample, end) paste0(sample, end, ".filtered.fastq.gz")
kept <- matrix(0L, length(samples), 4, dimnames = list(samples, c("filtered", "denoised", "merged", "final")))

present <- samples[file.exists(raw(samples, "F"))]
# The first sample goes alone, so that forked workers inherit the methods that it loads.
for (batch in split(present, ceiling((seq_along(present) - 1) / (5 * threads)))) {
  kept[batch, "filtered"] <- as.integer(filterAndTrim(
    raw(batch, "F"), filtered(batch, "F"), if (paired) raw(batch, "R"), if (paired) filtered(batch, "R"),
    trimLeft = settings$trimLeft, truncLen = settings$truncLen, maxEE = settings$maxEE, maxN = 0,
    truncQ = settings$truncQ, minLen = settings$minLen, rm.phix = TRUE, qualityType = "FastqQuality",
    multithread = threads
  )[, "reads.out"])
  unlink(outer(batch, ends, raw))
  step("filter", match(tail(batch, 1), present) / length(present))
}
present <- samples[kept[, "filtered"] > 0]

errors <- list()
for (end in if (length(present)) ends) {
  step("learn", length(errors) / length(ends))
  set.seed(100)
  errors[[end]] <- learnErrors(
    filtered(present, end), randomize = TRUE, qualityType = "FastqQuality", multithread = threads
  )
}

variants <- list()
for (sample in present) {
  step("infer", (match(sample, present) - 1) / length(present))
  reads <- lapply(ends, function(end) derepFastq(filtered(sample, end), qualityType = "FastqQuality"))
  inferred <- Map(function(end, err) dada(end, err, multithread = threads, verbose = 0), reads, errors)
  found <- inferred[[1]]
  if (paired) found <- mergePairs(
    inferred[[1]], reads[[1]], inferred[[2]], reads[[2]], minOverlap = settings$minOverlap, trimOverhang = TRUE
  )
  kept[sample, "denoised"] <- min(sapply(inferred, function(end) sum(getUniques(end))))
  if (!paired || nrow(found) > 0) variants[[sample]] <- getUniques(found)
  kept[sample, "merged"] <- sum(variants[[sample]])
}

if (length(variants)) {
  step("chimeras")
  counts <- removeBimeraDenovo(makeSequenceTable(variants), method = "consensus", multithread = threads)
  kept[rownames(counts), "final"] <- as.integer(rowSums(counts))
  write.csv(t(counts), "counts.csv")
  if (file.exists("reference.fa.gz")) {
    step("taxonomy")
    set.seed(100)
    write.csv(assignTaxonomy(counts, "reference.fa.gz", tryRC = TRUE, multithread = threads), "taxonomy.csv", na = "")
  }
}
write.csv(kept, "kept.csv")
