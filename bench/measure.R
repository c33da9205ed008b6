# Drawing inputs, timing the program and printing tables.

program <- normalizePath("build/ogive")
run <- list2env(list(scale = 1, wrong = FALSE))
longest_seconds <- 60

# Those of a part's rows that the command line asks for.
chosen <- function(rows) {
  run$offered <- c(run$offered, names(rows))
  rows[length(run$rows) == 0 | names(rows) %in% run$rows]
}

scaled <- function(persons) max(100, round(persons * run$scale))
count_text <- function(count) formatC(count, format = "d", big.mark = ",")
scratch <- function(name) file.path(tempdir(), name)

# Gives the path of a simulated file. `options` are those of ogive simulate.
draw <- function(persons, options, name = "input.csv") {
  path <- scratch(name)
  words <- c("simulate --seed 1 --persons", sprintf("%.0f", scaled(persons)), options, "-o", path)
  stopifnot(system2(program, words, stdout = FALSE) == 0)
  path
}

tables_of <- function(...) {
  jsonlite::fromJSON(system2(program, c(..., "--json"), stdout = TRUE))$tables
}

# One run of the whole process: its seconds and its peak memory in bytes, or NA if it fails.
run_once <- function(words, limit) {
  log <- scratch("time")
  status <- system2("/usr/bin/time", c("-f '%e %M' -o", log, "timeout", limit, program, words),
                    stdout = FALSE)
  if (!status %in% c(0, 3)) {
    run$wrong <- run$wrong || status != 124
    return(c(seconds = if (status == 124) Inf else NA, bytes = NA))
  }
  figures <- scan(text = tail(readLines(log), 1), quiet = TRUE)
  c(seconds = figures[1], bytes = 1024 * figures[2])
}

# The seconds of each run, in a column for each entry of `commands`.
time_runs <- function(commands, runs) {
  log <- scratch("hyperfine.json")
  lines <- vapply(commands, function(words) shQuote(paste(c(program, words), collapse = " ")), "")
  stopifnot(system2("hyperfine", c("-N -i --runs", runs, "--export-json", log, lines),
                    stdout = FALSE, stderr = FALSE) == 0)
  do.call(cbind, jsonlite::fromJSON(log)$results$times)
}

# The median of as many runs as fit in `budget` seconds.
measure <- function(..., budget = 2, limit = longest_seconds) {
  figures <- run_once(c(...), limit)
  runs <- min(50, floor(budget / max(figures[["seconds"]], 0.01)))
  if (isTRUE(runs >= 2)) figures[["seconds"]] <- median(time_runs(list(c(...)), runs))
  figures
}

# The median of each command. They take turns, so that a slow minute slows them all.
seconds_in_turn <- function(commands, rounds = 15) {
  first <- vapply(commands, function(words) run_once(words, longest_seconds)[["seconds"]], 0)
  if (!all(is.finite(first))) return(first)
  apply(do.call(rbind, replicate(rounds, time_runs(commands, 2), simplify = FALSE)), 2, median)
}

seconds <- function(...) measure(...)[["seconds"]]

# The same for R code, with the value of its last run.
measure_r <- function(work, budget = 2) {
  times <- numeric()
  gc()
  while (sum(times) < budget && length(times) < 50) {
    started <- Sys.time()
    value <- work()
    times <- c(times, as.numeric(Sys.time() - started, units = "secs"))
  }
  list(seconds = median(times), value = value)
}

figure <- function(value) format(signif(value, 3), big.mark = ",", scientific = FALSE)

time_text <- function(seconds) {
  if (is.na(seconds)) return("failed")
  if (is.infinite(seconds)) return("stopped")
  if (seconds < 1) paste(figure(1000 * seconds), "ms") else paste(figure(seconds), "s")
}

ratio_text <- function(ratio) if (is.finite(ratio)) paste0(figure(ratio), "x") else ""

print_row <- function(...) cat("|", paste(trimws(c(...)), collapse = " | "), "|\n")

# Prints a row for each of the chosen `rows`, which `cells` measures.
print_table <- function(title, headings, rows, cells) {
  rows <- chosen(rows)
  if (length(rows) == 0) return(invisible())
  cat("\n### ", title, "\n\n", sep = "")
  print_row("Row", headings)
  print_row(rep("---", length(headings) + 1))
  for (name in names(rows)) print_row(name, cells(rows[[name]]))
}

describe_machine <- function() {
  about <- if (file.exists("/proc/cpuinfo")) readLines("/proc/cpuinfo")
  processor <- sub(".*: ", "", c(grep("^model name", about, value = TRUE), "unknown processor")[1])
  sprintf("%s on %s, %d cores, R %s%s.", system2(program, "--version", stdout = TRUE), processor,
          parallel::detectCores(), getRversion(),
          if (run$scale == 1) "" else sprintf("; persons scaled by %g", run$scale))
}
