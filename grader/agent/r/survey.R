# Run outside any sandbox, before anyone is graded: where this R lives, and which of the
# packages and `package::function`s in its arguments it lacks.

invisible(loadNamespace("IRkernel"))

why_missing <- function(name) {
  parts <- strsplit(name, "::", fixed = TRUE)[[1]]
  tryCatch({
    loadNamespace(parts[1])
    if (length(parts) > 1) stopifnot(typeof(getExportedValue(parts[1], parts[2])) == "closure")
    NULL
  }, error = conditionMessage)
}

wanted <- commandArgs(trailingOnly = TRUE)
missing <- Filter(length, sapply(wanted, why_missing, simplify = FALSE))
packages <- intersect(c("IRkernel", wanted), loadedNamespaces())
versions <- sapply(packages, function(name) format(packageVersion(name)), simplify = FALSE)
# An R in PREFIX/lib/R, as conda and most builds make it, needs the rest of PREFIX/lib too.
above <- dirname(R.home())
cat("\n", jsonlite::toJSON(auto_unbox = TRUE, list(
  missing = missing,
  versions = c(list(R = format(getRversion())), versions),
  libraries = I(.libPaths()),
  prefixes = I(dirname(above)[startsWith(basename(above), "lib")]),
  folders = I(c(R.home(), R.home("share"), .libPaths()))
)), sep = "")
