# Writes phyloseq.rds, workspace.RData and runs.rds.
# It needs Biostrings, and declares phyloseq's slots itself.
suppressMessages(library(Biostrings))
setClass("otu_table", representation(taxa_are_rows = "logical"), contains = "matrix")
setClass("sample_data", contains = "data.frame")
setClass("taxonomyTable", contains = "matrix")
setClass("phyloseq", representation(otu_table = "ANY", tax_table = "ANY", sam_data = "ANY", phy_tree = "ANY", refseq = "ANY"))

ids <- c("ASV1", "ASV2")
counts <- matrix(c(5L, 0L, 3L, 10L), 2, dimnames = list(c("001", "NA"), ids))
taxa <- matrix(c("Bacteria", "Bacteria", "Firmicutes", "Firmicutes", "Dorea", NA), 2,
               dimnames = list(ids, c("Kingdom", "Phylum", "Genus")))
samples <- data.frame(group = factor(c("sain", "malade \u00e9")), age = c(NA, 31.5),
                      day = as.Date(c(NA, "2020-01-02")), row.names = c("NA", "001"))
sequences <- DNAStringSet(c(ASV1 = strrep("ACGTTGCA", 10), ASV2 = strrep("TTGACCAG", 10)))
saveRDS(new("phyloseq", otu_table = new("otu_table", counts, taxa_are_rows = FALSE),
            tax_table = new("taxonomyTable", taxa), sam_data = new("sample_data", samples),
            phy_tree = NULL, refseq = sequences), "phyloseq.rds")
increment <- function(x) x + 1
save(counts, taxa, samples, increment, file = "workspace.RData", compress = "xz")

run <- function(values, names) list(counts = matrix(values, 2, dimnames = list(c("OTU1", "OTU2"), names)))
saveRDS(list(run(c(5, 10, 0, 2), c("A", "B")), run(c(3, 0), "C")), "runs.rds")
