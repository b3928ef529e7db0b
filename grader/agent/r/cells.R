# Runs cells as Jupyter does, with IRkernel's executor, but can go on after an error.

MAX_MESSAGES <- 500
messages_sent <- 0

tell <- function(...) with_jit(0, bridge$request(...))

forward <- function(kind, request, socket, content) {
  messages_sent <<- messages_sent + 1
  if (kind == "display_data") {
    content$data <- lapply(content$data, function(x) if (is.raw(x)) jsonlite::base64_enc(x) else x)
  }
  if (kind == "display_data" || messages_sent <= MAX_MESSAGES) tell(kind, content)
}

report_error <- function(error, name = error_name(error)) {
  tell("error", name, error_text(error), traceback_of(places_in(sys.calls())))
}

# Clearing the workspace is a habit, not an answer, and would undo the template's set-up.
sparing_the_workspace <- function(remove) {
  body(remove) <- bquote({
    # Its default means the caller of whichever function first uses it.
    envir
    is_everything <- length(list) && identical(envir, globalenv()) && all(ls(envir) %in% list)
    if (is_everything) invisible() else .(body(remove))
  })
  remove
}

start <- function(functions, seed) {
  asked_for <<- functions
  executor <<- IRkernel:::Executor$new(send_response = forward)
  executor$current_request <- list(content = list(silent = FALSE))
  options(
    device = function(...) grDevices::pdf(NULL, bg = "white"),
    crayon.enabled = FALSE, keep.source = TRUE,
    jupyter.in_kernel = TRUE, jupyter.rich_display = FALSE, jupyter.plot_mimetypes = "image/png",
    repr.plot.res = 80
  )
  for (name in c("q", "quit")) {
    replace_in_package("base", name, function(...) raise("SystemExit", "quit() was called"))
  }
  for (name in c("rm", "remove")) {
    replace_in_package("base", name, sparing_the_workspace(get(name)))
  }
  replace_in_package("base", "readline", function(...) {
    raise("input", "readline() cannot be answered while a notebook is being marked")
  })
  # The FIFOs are connections too.
  replace_in_package("base", "closeAllConnections", function() invisible())
  seed_with(seed)
}

run_cell <- function(source, label, go_on) {
  file <- paste0(CELL_FILE, label)
  parsed <- tryCatch(parse(text = source, srcfile = srcfilecopy(file, source)), error = identity)
  if (inherits(parsed, "error")) {
    report_error(parsed, "SyntaxError")
    return(FALSE)
  }
  messages_sent <<- 0
  finished <- TRUE
  line <- 1
  begin_statement <- function(statement, ...) {
    with_jit(0, note_definitions())
    lines <- strsplit(paste0(sub("\n$", "", statement$src), "\n"), "\n", fixed = TRUE)[[1]]
    code <- grep("^\\s*[^#[:space:]]", lines)
    if (length(code)) tell("line", line + code[1] - 1)
    line <<- line + length(lines)
  }
  fail <- function(error) {
    finished <<- FALSE
    with_jit(0, report_error(error))
  }
  handlers <- evaluate::new_output_handler(
    source = begin_statement,
    text = function(text) with_jit(0, executor$stream(text, "stdout")),
    graphics = function(plot) with_jit(0, executor$handle_graphics(plot)),
    message = function(message) with_jit(0, executor$handle_message(message)),
    warning = function(warning) with_jit(0, executor$handle_warning(warning)),
    value = function(value, visible) with_jit(0, executor$handle_value(value, visible)),
    error = fail
  )
  executor$last_recorded_plot <- NULL
  tryCatch(error = fail, {
    with_jit(3, evaluate::evaluate(source, globalenv(),
      stop_on_error = if (go_on) 0L else 1L, output_handler = handlers, filename = file
    ))
    if (!is.null(executor$last_recorded_plot)) executor$send_plot(executor$last_recorded_plot)
  })
  note_definitions()
  finished
}

take_snapshot <- function(path) {
  changed <- Filter(function(name) length(reused(name)), names(asked_for))
  list(fork_to_serve(path, snapshot_operations), as.list(changed))
}

invisible(compiler::enableJIT(0))
executor <- NULL
bridge <- open_channel(
  commandArgs(trailingOnly = TRUE),
  list(start = start, cell = run_cell, snapshot = take_snapshot)
)
bridge$serve()
