# Every command, reader and writer, on other shapes, at a usual size and ten times that.

shape <- function(persons, text, options) job(NULL, persons, text, options)
panel <- "--raters 40 --design random"

shapes <- list(
  survey = shape(2000, "20", "--items 20"),
  binary = shape(2000, "60, 2 categories", "--items 60 --categories 2"),
  slider = shape(1000, "10, 101 categories", "--categories 101 --lowest 0"),
  bank = shape(300, "2,000, 95% missing", "--items 2000 --missing 0.95 --layout long"),
  crossed = shape(300, "10 raters x 4", "--raters 10"),
  panel = shape(2000, "2 of 40 raters x 4", panel),
  shuffled = shape(2000, "2 of 40 raters x 4, long, shuffled, long ids",
                   paste(panel, "--layout long --shuffle --long-ids"))
)

glance <- function(...) seconds(..., budget = 0.3, limit = 15)

# Each cell gives the usual size, then ten times the persons.
both_sizes <- function(persons, times_at, as_text = function(times) vapply(times, time_text, "")) {
  usual <- times_at(persons)
  paste(as_text(usual), "/", as_text(times_at(10 * persons)))
}

commands <- c("inspect", "rasch", "mokken", "raters", "collapse", "report")

time_commands <- function(shape) {
  applies <- commands != "raters" | grepl("--raters", shape$options)
  cells <- rep("", length(commands))
  cells[applies] <- both_sizes(shape$persons, function(persons) {
    file <- draw(persons, shape$options)
    vapply(commands[applies], function(command) {
      glance(command, file, if (command == "report") c("-o", scratch("report.html")))
    }, 0)
  })
  c(input_text(shape), cells)
}

fixed_width <- function(data) do.call(paste0, data[-1])

# Each saves a survey in one format, and gives the file to read.
savers <- list(
  csv = function(data, path) data.table::fwrite(data, path),
  jsonl = function(data, path) jsonlite::stream_out(data, file(path), verbose = FALSE),
  xlsx = function(data, path) openxlsx::write.xlsx(data, path),
  sav = function(data, path) haven::write_sav(data, path),
  dta = function(data, path) haven::write_dta(data, path),
  winsteps = function(data, path) {
    items <- ncol(data) - 1
    writeLines(c("&INST", "ITEM1=1", paste0("NI=", items), paste0("NAME1=", items + 2),
                 "CODES=12345", "&END", names(data)[-1], "END NAMES",
                 paste(fixed_width(data), data$person)), path)
  },
  facets = function(data, path) {
    items <- paste0("1-", ncol(data) - 1)
    rows <- do.call(paste, c(list(seq_len(nrow(data)), items), data[-1], sep = ","))
    writeLines(c("Facets=2", "Models=?,?,R5", "Labels=", "1,person", paste0("1-", nrow(data)), "*",
                 "2,item", items, "*", "Data=", rows), path)
  }
)

time_reader <- function(format) {
  both_sizes(5000, function(persons) {
    path <- scratch(paste0("saved.", if (format %in% c("winsteps", "facets")) "txt" else format))
    savers[[format]](read.csv(draw(persons, "--items 20")), path)
    glance("inspect", path)
  })
}

# The shorter the rows that are read, the more the writing weighs.
written <- list(
  write_survey = job("rasch", 10000, "40", "--items 40"),
  write_short = job("rasch", 10000, "8", "--items 8"),
  write_panel = job("rasch", 2000, "2 of 40 raters x 4", panel),
  write_mokken = job("mokken", 365, "20 raters x 4", "--raters 20 --categories 4")
)

against_first <- function(times) {
  c(time_text(times[1]), vapply(times[-1] / times[1], ratio_text, ""))
}

time_writers <- function(job) {
  outputs <- c("", "--json", paste("-o", scratch(c("folder", "out.html", "out.xlsx"))))
  c(sprintf("`%s`", job$command), input_text(job), both_sizes(job$persons, function(persons) {
    file <- draw(persons, job$options)
    seconds_in_turn(lapply(outputs, function(output) c(job$command, file, output)))
  }, against_first))
}

bench_width <- function() {
  print_table("Commands, at this size / with ten times the persons",
              c("Input", sprintf("`%s`", commands)), shapes, time_commands)
  print_table("Readers", sprintf("`inspect`, %s x 20 / ten times that", count_text(scaled(5000))),
              as.list(setNames(nm = names(savers))), time_reader)
  print_table("Writers against a terminal run, at this size / with ten times the persons",
              c("Job", "Input", "Terminal", "JSON", "Folder", "HTML", "xlsx"), written,
              time_writers)
}
