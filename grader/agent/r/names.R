# Lets a test see a function's globals as they stood before later cells reused their names.

# The template's functions, with the number of arguments that each takes.
asked_for <- list()
when_defined <- list()

global <- function(name) get0(name, globalenv(), inherits = FALSE)
is_own <- function(value) typeof(value) == "closure" && !isNamespace(topenv(environment(value)))

note_definitions <- function() {
  for (name in names(asked_for)) {
    value <- global(name)
    earlier <- when_defined[[name]][[name]]
    if (!is.function(value) || identical(value, earlier)) next
    fits <- is_own(value) && length(formals(value)) >= asked_for[[name]]
    if (is.null(earlier) || fits) when_defined[[name]] <<- as.list(globalenv())
  }
}

# The earlier values of the names, used by the student's functions, that have changed.
reused <- function(name) {
  then <- when_defined[[name]]
  old <- list()
  waiting <- if (length(then)) name
  while (length(waiting)) {
    used <- waiting[1]
    value <- if (used %in% names(when_defined)) when_defined[[used]][[used]] else then[[used]]
    old[used] <- list(value)
    mentioned <- if (is_own(value)) setdiff(all.names(body(value)), names(formals(value)))
    waiting <- setdiff(c(waiting, mentioned), names(old))
  }
  old[vapply(names(old), function(used) {
    !is.null(old[[used]]) && !identical(old[[used]], global(used))
  }, NA)]
}
