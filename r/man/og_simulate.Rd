\name{og_simulate}
\alias{og_simulate}
\title{Simulate Ratings}
\description{
Draws ratings from a Rasch model and a rating design, with faults to plant. The draws
depend on \code{seed} alone, not on \code{set.seed}.
}
\value{
A list of data frames, of class \code{"ogive"}, which \link{print.ogive} describes.
Its tables are \code{ratings} and \code{truth}.
}
\seealso{\link{ogive-package} for how data and arguments are read.}
\examples{
drawn <- og_simulate(persons = 50, raters = 6, design = "random", seed = 7)
head(drawn$ratings)
}
% The rest is written by ./dev generate, from the option tables.
\usage{
og_simulate(persons = NULL, items = NULL, raters = NULL, categories = NULL,
            lowest = NULL, model = NULL, thresholds = NULL, step = NULL,
            person_mean = NULL, person_sd = NULL, item_sd = NULL,
            rater_sd = NULL, impression_sd = NULL, design = NULL,
            per_person = NULL, single = NULL, panels = NULL, batches = NULL,
            missing = NULL, plant = NULL, layout = NULL, person = NULL,
            item_names = NULL, shuffle = FALSE, long_ids = FALSE, seed = NULL,
            threads = NULL)
}
\arguments{
  \item{persons}{Persons, or essays (default 500).
    A number from 1 to 1000000000.}
  \item{items}{Items, or domains (default 10, or 4 with raters).
    A number from 1 to 100000.}
  \item{raters}{Raters (default none).
    A number from 0 to 1000000.}
  \item{categories}{Categories of the scale (default 5).
    A number from 2 to 201.}
  \item{lowest}{The code of the lowest category (default 1).
    A number from 0 to 50.}
  \item{model}{One set of thresholds (default), or a set for each item.
    One of \code{"rsm"}, \code{"pcm"}.}
  \item{thresholds}{The Andrich thresholds, in logits.
    A vector, or one string with commas.}
  \item{step}{The advance between even thresholds (default 1.5; less on long scales).
    A number from -10 to 10.}
  \item{person_mean}{Mean of the persons (default 0).
    A number from -10 to 10.}
  \item{person_sd}{Spread of the persons (default 1.5).
    A number from 0 to 10.}
  \item{item_sd}{Spread of the items (default 0.5).
    A number from 0 to 10.}
  \item{rater_sd}{Spread of the raters' severity (default 0.25).
    A number from 0 to 10.}
  \item{impression_sd}{Spread of a rater's own impression of a person, which colours every item (default 0).
    A number from 0 to 10.}
  \item{design}{Every rater scores everyone (default), a random few do, or neighbours in a ring do.
    One of \code{"crossed"}, \code{"random"}, \code{"neighbours"}.}
  \item{per_person}{Raters for each person, unless the design is crossed (default 2).
    A number from 1 to 1000.}
  \item{single}{Share of persons who keep only one of their raters.
    A number from 0 to 1.}
  \item{panels}{Split the raters into panels that share nobody.
    A number from 1 to 1000000.}
  \item{batches}{Add a column 'batch', in which persons are scored in order.
    A number from 2 to 10000.}
  \item{missing}{Share of ratings left blank at random.
    A number from 0 to 0.99.}
  \item{plant}{Faults, as FAULT=WHO or FAULT=WHO:SIZE: severe, lenient, erratic, central, halo or drifting for a rater, reversed for an item, split for a category.
    A vector, or one string with commas.}
  \item{layout}{Layout of the rows (default survey, or rubric with raters).
    One of \code{"survey"}, \code{"rubric"}, \code{"long"}.}
  \item{person}{Heading of the persons' column (default person).
    Text of the form \samp{NAME}.}
  \item{item_names}{Names of the items (default q1, q2...).
    A vector, or one string with commas.}
  \item{shuffle}{Put the rows in random order.
    \code{TRUE} or \code{FALSE}.}
  \item{long_ids}{Give persons ids of 32 characters.
    \code{TRUE} or \code{FALSE}.}
  \item{seed}{Seed of every random draw (default 0).
    A number from 0 to 2147483647.}
  \item{threads}{Threads to use (default: all, up to 32); results do not depend on it.
    A number from 1 to 256.}
}
