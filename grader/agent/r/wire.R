# R's half of grader/agent/codec.py and channel.py, which define the format.

MAX_DEPTH <- 50
MAX_STRUCTURE_BYTES <- 32 * 2^20
MAX_ARRAY_BYTES <- 256 * 2^20

# An error that the grader knows by name.
raise <- function(name, text) {
  stop(errorCondition(text, name = name, class = "grader_error"))
}

tagged <- function(kind, ...) sprintf('{"%s":%s}', kind, bracketed(c(...)))
bracketed <- function(items) paste0("[", paste(items, collapse = ","), "]")
whole <- function(numbers) sprintf("%.0f", numbers)

quoted <- function(text) {
  text <- iconv(enc2utf8(as.character(text)), "UTF-8", "UTF-8", sub = "?")
  escaped <- gsub('(["\\\\])', "\\\\\\1", text)
  if (any(grepl("[\001-\037]", escaped))) {
    for (code in 1:31) {
      escaped <- gsub(intToUtf8(code), sprintf("\\u%04x", code), escaped, fixed = TRUE)
    }
  }
  ifelse(is.na(text), "null", paste0('"', escaped, '"'))
}

encode_scalar <- function(x) {
  if (is.character(x)) return(quoted(x))
  if (is.na(x)) return("NaN")
  if (is.logical(x)) return(if (x) "true" else "false")
  if (is.integer(x)) return(whole(x))
  if (is.finite(x)) sprintf("%.16e", x) else if (x > 0) "Infinity" else "-Infinity"
}

is_simple <- function(x) typeof(x) %in% c("logical", "integer", "double", "character") && !isS4(x)
is_column <- function(x) is_simple(x) && NCOL(x) == 1 && length(dim(x)) < 3

# Returns the JSON and the bytes of the arrays. `refer` names whatever is not data.
encode <- function(value, refer) {
  chunks <- list()
  room <- MAX_ARRAY_BYTES

  encode_array <- function(x, shape = length(x)) {
    room <<- room - 8 * length(x)
    if (room < 0) raise("unsendable", "a value is too large")
    x <- if (is.factor(x)) as.character(x) else as.vector(unclass(x))
    if (length(shape) > 1) x <- as.vector(aperm(array(x, shape)))
    if (is.character(x)) return(tagged("objects", bracketed(whole(shape)), bracketed(quoted(x))))
    if (anyNA(x)) x <- replace(as.double(x), is.na(x), NaN)
    type <- switch(typeof(x), logical = '"|b1"', integer = '"<i4"', '"<f8"')
    bytes <- if (is.logical(x)) as.raw(x) else writeBin(x, raw(), endian = "little")
    chunks[[length(chunks) + 1]] <<- bytes
    tagged("array", type, bracketed(whole(shape)))
  }

  encode_column <- function(x) {
    if (!is.factor(x)) return(encode_array(x))
    codes <- replace(as.integer(x) - 1L, is.na(x), -1L)
    tagged("factor", encode_array(codes), bracketed(quoted(levels(x))))
  }

  encode_frame <- function(x) {
    columns <- bracketed(vapply(x, encode_column, ""))
    rows <- attr(x, "row.names")
    index <- encode_array(if (is.numeric(rows)) rows - 1L else rows)
    tagged("frame", columns, index, encode_array(names(x)))
  }

  encode_list <- function(x, depth) {
    items <- bracketed(vapply(x, encode_any, "", depth + 1))
    keys <- names(x)
    if (is.null(keys) || !all(nzchar(keys)) || anyDuplicated(keys)) {
      sprintf('{"tuple":%s}', items)
    } else {
      tagged("dict", bracketed(quoted(keys)), items)
    }
  }

  encode_any <- function(x, depth) {
    if (depth > MAX_DEPTH / 2) raise("unsendable", "a value is nested too deeply")
    if (is.null(x)) return("null")
    if (is.data.frame(x) && all(vapply(x, is_column, NA))) return(encode_frame(x))
    if (typeof(x) == "list" && !is.object(x) && length(dim(x)) < 2) return(encode_list(x, depth))
    if (!is_simple(x)) return(tagged("ref", refer(x)))
    if (length(dim(x)) > 1) return(encode_array(x, dim(x)))
    if (is.factor(x)) return(encode_column(x))
    if (length(x) == 1) return(encode_scalar(as.vector(unclass(x))))
    if (is.null(names(x))) return(encode_array(x))
    tagged("series", encode_array(x), encode_array(names(x)), "null")
  }

  # A message is a JSON list, where every other unnamed list is a tuple.
  structure <- charToRaw(bracketed(vapply(value, encode_any, "", 0)))
  if (length(structure) > MAX_STRUCTURE_BYTES) raise("unsendable", "a value is too large")
  list(structure = structure, arrays = as.raw(unlist(chunks)))
}

read_integers <- function(bytes, size, signed) {
  digits <- matrix(as.integer(bytes), size)
  negative <- signed & digits[size, ] > 127
  digits[, negative] <- 255L - digits[, negative]
  magnitude <- colSums(digits * 256^(seq_len(size) - 1))
  ifelse(negative, -magnitude - 1, magnitude)
}

read_texts <- function(bytes, width) {
  codes <- matrix(readBin(bytes, "integer", length(bytes), endian = "little"), width)
  vapply(seq_len(ncol(codes)), function(k) intToUtf8(codes[codes[, k] > 0, k]), "")
}

shaped <- function(x, shape) {
  if (length(shape) > 1) aperm(array(x, rev(unlist(shape)))) else x
}

# A Python list of numbers, of strings or of booleans is what c() would make of it.
simplified <- function(items) {
  absent <- vapply(items, is.null, NA)
  alone <- vapply(items, function(x) is_simple(x) && length(x) == 1 && !is.object(x), NA)
  if (!all(alone | absent) || length(unique(lapply(items[alone], typeof))) != 1) return(items)
  unlist(replace(items, absent, NA))
}

decode <- function(structure, arrays, resolve) {
  taken <- 0
  take <- function(size) {
    taken <<- taken + size
    arrays[taken - size + seq_len(size)]
  }

  decode_array <- function(type, shape) {
    count <- prod(unlist(shape))
    kind <- substr(type, 2, 2)
    size <- strtoi(substring(type, 3))
    if (startsWith(type, ">") || !kind %in% c("b", "f", "i", "u", "U")) {
      raise("TypeError", paste("R cannot take an array of type", type))
    }
    bytes <- take(count * size * if (kind == "U") 4 else 1)
    values <- switch(kind,
      b = as.logical(bytes),
      f = readBin(bytes, "double", count, size, endian = "little"),
      U = read_texts(bytes, size),
      as.double(read_integers(bytes, size, kind == "i"))
    )
    shaped(if (type == "<i4") as.integer(values) else values, shape)
  }

  decode_frame <- function(columns, index, names) {
    rows <- if (is.numeric(index)) as.integer(index + 1) else as.character(index)
    if (anyDuplicated(rows) || anyNA(rows)) rows <- seq_along(rows)
    structure(columns, names = as.character(names), row.names = rows, class = "data.frame")
  }

  each <- function(nodes) lapply(nodes, decode_any)

  decode_any <- function(node) {
    if (!is.list(node)) return(if (is.integer(node)) as.double(node) else node)
    if (is.null(names(node))) return(simplified(each(node)))
    body <- node[[1]]
    switch(names(node),
      array = , scalar = decode_array(body[[1]], body[[2]]),
      objects = shaped(simplified(each(body[[2]])), body[[1]]),
      tuple = each(body),
      set = , frozenset = simplified(each(body)),
      dict = {
        keys <- as.character(unlist(each(body[[1]])))
        `names<-`(each(body[[2]]), keys)
      },
      int = , float = as.numeric(body),
      complex = complex(real = decode_any(body[[1]]), imaginary = decode_any(body[[2]])),
      bytes = take(body),
      factor = {
        codes <- decode_any(body[[1]])
        levels <- as.character(unlist(body[[2]]))
        factor(codes, seq_along(levels) - 1, levels)
      },
      series = {
        parts <- each(body)
        if (is.character(parts[[2]])) `names<-`(parts[[1]], parts[[2]]) else parts[[1]]
      },
      frame = {
        columns <- each(body[[1]])
        index <- decode_any(body[[2]])
        decode_frame(columns, index, decode_any(body[[3]]))
      },
      ref = resolve(body)
    )
  }

  # Python writes three numbers that JSON does not have.
  outside_text <- '"(?:[^"\\\\]++|\\\\.)*+"(*SKIP)(*FAIL)|(NaN|-?Infinity)'
  text <- gsub(outside_text, '{"float":"\\1"}', rawToChar(structure), perl = TRUE)
  message <- jsonlite::parse_json(text)
  is_answer <- message[[1]] %in% c("return", "raise")
  list(kind = message[[1]], body = if (is_answer) decode_any(message[[2]]) else each(message[[2]]))
}

# Opens a pair of FIFOs, and serves `operations` on them. Calls nest, as in Python.
open_channel <- function(path, operations) {
  input <- file(paste0(path, ".to-r"), "rb", raw = TRUE)
  output <- file(paste0(path, ".from-r"), "wb", raw = TRUE)
  shared <- list()

  refer <- function(x) {
    if (inherits(x, "grader_callback")) return(whole(attr(x, "number")))
    if (inherits(x, "grader_kept")) x <- x$value
    shared[length(shared) + 1] <<- list(x)
    c(whole(length(shared)), quoted(class(x)[1]))
  }

  resolve <- function(reference) {
    if (length(reference) == 1) return(shared[[reference[[1]]]])
    callback <- structure(class = c("grader_callback", "function"), number = reference[[1]],
      function(...) {
        given <- list(...)
        named <- nzchar(if (is.null(names(given))) character(length(given)) else names(given))
        keywords <- `names<-`(given[named], as.character(names(given)[named]))
        with_jit(0, request("call", callback, unname(given[!named]), keywords))
      }
    )
    callback
  }

  write_frame <- function(frame) {
    sizes <- writeBin(lengths(frame, use.names = FALSE), raw(), endian = "big")
    writeBin(c(sizes, frame$structure, frame$arrays), output)
    flush(output)
  }

  read_frame <- function() {
    sizes <- readBin(input, "integer", 2, endian = "big")
    if (length(sizes) < 2) vanish()
    list(structure = readBin(input, "raw", sizes[1]), arrays = readBin(input, "raw", sizes[2]))
  }

  answer <- function(message) {
    reply <- attempt({
      operation <- operations[[message$kind]]
      if (is.null(operation)) raise("TypeError", paste(message$kind, "is for Python notebooks"))
      encode(list("return", do.call(operation, message$body, quote = TRUE)), refer)
    }, function(failure) encode(list("raise", failure), refer))
    write_frame(reply)
  }

  request <- function(operation, ...) {
    write_frame(encode(list(operation, list(...)), refer))
    repeat {
      frame <- read_frame()
      message <- decode(frame$structure, frame$arrays, resolve)
      if (message$kind == "return") return(message$body)
      if (message$kind == "raise") {
        stop("a function that the test supplied could not use its arguments", call. = FALSE)
      }
      answer(message)
    }
  }

  # Decoding is put off until `answer`, which reports its errors.
  serve <- function() {
    repeat {
      frame <- read_frame()
      answer(decode(frame$structure, frame$arrays, resolve))
    }
  }

  list(request = request, serve = serve, close = function() lapply(list(input, output), close))
}
