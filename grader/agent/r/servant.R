# Serves one test's requests, inside its own fork of the student's R.

CELL_FILE <- "<notebook> "
# The errors that the grader acts on go by the names that they have in Python.
KNOWN_ERRORS <- c(
  NotImplementedError = "^Not implemented$|is not implemented yet$",
  NameError = "^object '.*' (of mode '.*' was )?not found$|^could not find function",
  ModuleNotFoundError = "^there is no package called",
  MemoryError = "^cannot allocate|memory exhausted",
  RecursionError = "^evaluation nested too deeply|^C stack usage|^node stack overflow"
)
# These call a function for whoever handed it over.
MESSENGERS <- list(lapply, sapply, vapply, mapply, Map, apply, do.call, Reduce)

vanish <- function() tools::pskill(Sys.getpid(), tools::SIGKILL)

# Compiling speeds up a student's loops. For the grader's short-lived code it only costs time.
with_jit <- function(level, work) {
  before <- compiler::enableJIT(level)
  on.exit(compiler::enableJIT(before))
  work
}

seed_with <- function(seed) set.seed(seed %/% 2^97)

error_name <- function(error) {
  if (inherits(error, "grader_error")) return(error$name)
  known <- vapply(KNOWN_ERRORS, grepl, NA, error_text(error), useBytes = TRUE)
  c(names(KNOWN_ERRORS)[known], "Error")[1]
}

error_text <- function(error) {
  text <- gsub(CELL_FILE, "", paste(conditionMessage(error), collapse = " "), useBytes = TRUE)
  substr(iconv(text, "UTF-8", "UTF-8", sub = "?"), 1, 2000)
}

# The label and line of each call that was made from a cell, outermost first.
places_in <- function(calls) {
  places <- lapply(calls, function(call) {
    place <- attr(call, "srcref")
    file <- attr(place, "srcfile")$filename
    if (isTRUE(startsWith(as.character(file), CELL_FILE))) {
      list(substring(file, nchar(CELL_FILE) + 1), place[[1]])
    }
  })
  utils::tail(unique(Filter(length, places), fromLast = TRUE), 12)
}

innermost <- function(places) if (length(places)) places[[length(places)]]
traceback_of <- function(places) lapply(places, function(at) paste0(at[[1]], ", line ", at[[2]]))

attempt <- function(work, on_failure) {
  calls <- NULL
  fail <- function(error) {
    places <- places_in(calls)
    text <- paste(c(traceback_of(places), error_text(error)), collapse = "\n")
    on_failure(list(name = error_name(error), place = innermost(places), text = text))
  }
  tryCatch(withCallingHandlers(work, error = function(error) calls <<- sys.calls()), error = fail)
}

# Passes each argument by a name. R would otherwise deparse the data for every message and label.
call_with <- function(answer, arguments, keywords) {
  values <- c(arguments, keywords)
  names <- sprintf("argument%d", seq_along(values))
  scope <- list2env(c(`names<-`(values, names), answer = answer), parent = globalenv())
  call <- as.call(c(quote(answer), `names<-`(lapply(names, as.name), names(values))))
  with_jit(3, eval(call, scope))
}

kept <- function(value) structure(list(value = value), class = "grader_kept")

replace_globals <- function(old, new) {
  for (name in ls(globalenv(), all.names = TRUE)) {
    if (is.function(old) && identical(global(name), old)) assign(name, new, globalenv())
  }
}

replace_in_package <- function(package, name, value) {
  attached <- intersect(paste0("package:", package), search())
  for (home in c(asNamespace(package), lapply(attached, as.environment))) {
    unlockBinding(name, home)
    assign(name, value, home)
  }
}

breach <- NULL
noticing <- FALSE

# A caller that is no function is `call_with`: the answer is the banned function itself.
# The grader's own functions live under baseenv().
is_student <- function(frame) {
  top <- topenv(sys.frame(frame))
  !isNamespace(top) && !identical(top, baseenv())
}

# Whether one of a call's arguments names the function, as in `aggregate(x, by, mean)`.
hands_over <- function(call, scope, fun) {
  names_it <- function(argument) {
    is_name <- is.name(argument) || (is.call(argument) && identical(argument[[1]], quote(`::`)))
    is_name && identical(tryCatch(eval(argument, scope), error = identity), fun)
  }
  any(vapply(as.list(call)[-1], names_it, NA))
}

install_ban <- function(ban) {
  parts <- strsplit(ban, "::", fixed = TRUE)[[1]]
  watched <- original <- getExportedValue(parts[1], parts[2])
  notice <- function() {
    # What follows may itself use the banned function.
    if (noticing || !is.null(breach)) return()
    noticing <<- TRUE
    on.exit(noticing <<- FALSE)
    parents <- sys.parents()
    frame <- sys.parent()
    caller <- parents[frame]
    has_parent <- function(frame) frame > 0 && parents[frame] < frame
    is_messenger <- function(frame) any(vapply(MESSENGERS, identical, NA, sys.function(frame)))
    # A library that calls it by its name does so for its own ends.
    head <- sys.call(frame)[[1]]
    if (!is_student(caller) && !is.function(head) && parts[2] %in% all.names(head)) return()
    while (has_parent(caller) && is_messenger(caller)) caller <- parents[frame <- caller]
    own <- is_student(caller)
    while (has_parent(caller) && !is_student(caller)) caller <- parents[frame <- caller]
    if (own || (is_student(caller) && hands_over(sys.call(frame), sys.frame(caller), watched))) {
      breach <<- list(ban, NULL)
      breach <<- list(ban, innermost(places_in(sys.calls())))
    }
  }
  body(watched) <- call("{", as.call(list(notice)), body(original))
  replace_in_package(parts[1], parts[2], watched)
  replace_globals(original, watched)
}

printed_file <- NULL

test_operations <- list(
  begin = function(box, seed, forbid, rewind) {
    copy <- file.path(box, "test", "home")
    try(setwd(sub(file.path(box, "home"), copy, getwd(), fixed = TRUE)), silent = TRUE)
    Sys.setenv(TMPDIR = dirname(copy))
    printed_file <<- file.path(box, "test", "printed")
    sink(printed_file)
    for (name in rewind) list2env(reused(name), globalenv())
    for (ban in forbid) install_ban(ban)
    seed_with(seed)
  },
  swap = function(stand_ins) {
    for (name in names(stand_ins)) {
      replace_globals(global(name), stand_ins[[name]])
      assign(name, stand_ins[[name]], globalenv())
    }
  },
  get = function(name) {
    if (!exists(name, globalenv(), inherits = FALSE)) raise("undefined", name)
    global(name)
  },
  call = call_with,
  relay = call_with,
  keep = function(...) kept(call_with(...)),
  build = function(name, ...) kept(call_with(eval(str2lang(name), as.environment(2)), ...)),
  attribute = function(value, name) {
    if (isS4(value) && methods::.hasSlot(value, name)) return(methods::slot(value, name))
    if (!name %in% names(value)) raise("undefined", name)
    value[[name]]
  },
  item = function(value, key) {
    value[[if (is.numeric(key)) key + 1 + (key < 0) * length(value) else key]]
  },
  length = function(value) length(value),
  items = function(value) lapply(seq_along(value), function(k) value[[k]]),
  report = function() {
    flush(stdout())
    printed <- tryCatch(readChar(printed_file, 4000, useBytes = TRUE), error = function(e) "")
    list(breach = breach, printed = paste(printed, collapse = ""))
  }
)

# Opens the FIFOs before it forks, so that Python sees them close however the fork ends.
fork_to_serve <- function(path, operations) {
  channel <- open_channel(path, operations)
  process <- parallel:::mcfork(estranged = TRUE)
  if (inherits(process, "masterProcess")) {
    on.exit(vanish())
    channel$serve()
  }
  channel$close()
  process$pid
}

snapshot_operations <- list(fork = function(path) fork_to_serve(path, test_operations))
