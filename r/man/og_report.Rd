\name{og_report}
\alias{og_report}
\title{Does the Scale Work, and Can the Raters Be Trusted?}
\description{
Runs every analysis that applies to the ratings: the Rasch model with Linacre's
guidelines, Mokken scale analysis, and the checks on raters.
}
\value{
A list of data frames, of class \code{"ogive"}, which \link{print.ogive} describes.
It holds the main tables of \link{og_rasch}, \link{og_mokken} and \link{og_raters}.
}
\seealso{\link{ogive-package} for how data and arguments are read.}
\examples{
essays <- og_simulate(persons = 200, raters = 4, plant = "severe=2")$ratings
report <- og_report(essays, threads = 2)
report
report$scalability$h
}
% The rest is written by ./dev generate, from the option tables.
\usage{
og_report(data, person = NULL, rater = NULL, item = NULL, score = NULL,
          columns = NULL, columns_are = NULL, facet = NULL, group = NULL,
          ignore = NULL, keep = NULL, drop = NULL, categories = NULL,
          missing = NULL, repeats = NULL, blank_keys = NULL, reverse = NULL,
          recode = NULL, model = NULL, scale_by = NULL, scale = NULL,
          empty = NULL, thresholds = NULL, link = NULL, uncentred = NULL,
          group_size = NULL, min_violation = NULL, ordering_test = NULL,
          lower_bound = NULL, h_interval = NULL, complete_rows = FALSE,
          all_checks = FALSE, interaction = NULL, tolerance = NULL,
          pivot = NULL, omit_unexpected = NULL, fail_on = NULL, seed = NULL,
          threads = NULL, anchors = NULL)
}
\arguments{
  \item{data}{A data frame or matrix of ratings. See \link{ogive-package}.}
  \item{person}{Who or what is rated; several columns may make up one key.
    A vector, or one string with commas.}
  \item{rater}{Who gave the rating; several columns share out the columns of ratings.
    A vector, or one string with commas.}
  \item{item}{The item or criterion, when each row is one rating.
    A vector, or one string with commas.}
  \item{score}{The rating, when each row is one rating.
    A vector, or one string with commas.}
  \item{columns}{The columns of ratings: names, positions from 1, ranges a..b and patterns A*.
    A vector, or one string with commas.}
  \item{columns_are}{What each column of ratings stands for.
    One of \code{"item"}, \code{"rater"}, \code{"person"}.}
  \item{facet}{A further facet, such as task or occasion; may be repeated.
    A vector, or one string with commas.}
  \item{group}{A grouping, for differential functioning or drift.
    A vector, or one string with commas.}
  \item{ignore}{Columns to leave out.
    A vector, or one string with commas.}
  \item{keep}{Use only these elements of a facet, or the rows with these values in a column.
    Text of the form \samp{FACET=LIST}, or a named list.}
  \item{drop}{Leave these out instead.
    Text of the form \samp{FACET=LIST}, or a named list.}
  \item{categories}{The scale, lowest first: 1..5, 0..9:0.5 for half points, or its text labels.
    Text of the form \samp{LIST}.}
  \item{missing}{Codes that are not ratings; empty, NA, N/A and . always are.
    A vector, or one string with commas.}
  \item{repeats}{What to do with rows that repeat a key.
    One of \code{"keep"}, \code{"first"}, \code{"last"}.}
  \item{blank_keys}{A row with no person, rater or item takes it from the row above, or is left out.
    One of \code{"fill"}, \code{"drop"}.}
  \item{reverse}{Turn these items round.
    A vector, or one string with commas.}
  \item{recode}{The new code of each category, lowest first; . omits one: 1,1,2,.,3.
    Text of the form \samp{LIST}.}
  \item{model}{One scale for all ratings (default), or one for each item.
    One of \code{"rsm"}, \code{"pcm"}.}
  \item{scale_by}{One scale for each element of a facet, such as rater.
    Text of the form \samp{FACET}.}
  \item{scale}{One scale for a group of items; repeat for each group.
    Text of the form \samp{NAME=LIST}, or a named list.}
  \item{empty}{An unused middle category keeps its score (default), or is dropped.
    One of \code{"keep"}, \code{"drop"}.}
  \item{thresholds}{free (default); polynomial:N for spread, skewness and kurtosis; or the values to fix them at.
    Text of the form \samp{HOW}.}
  \item{link}{Join disconnected panels by assuming that their raters, or their persons, are equal on average.
    One of \code{"equal-raters"}, \code{"equal-persons"}.}
  \item{uncentred}{The facet whose mean is left free (default: person).
    Text of the form \samp{FACET}.}
  \item{group_size}{The fewest persons in a rest-score group (default: by sample size).
    A number from 2 to 1000000000.}
  \item{min_violation}{Ignore reversals up to this share of the persons, or of the scale (default: 0.03).
    A number from 0 to 1.}
  \item{ordering_test}{The t test of invariant ordering: paired (default), or Welch's, as in older papers.
    One of \code{"paired"}, \code{"welch"}.}
  \item{lower_bound}{The least H for an item to be selected into a scale (default: 0.3).
    A number from 0 to 1.}
  \item{h_interval}{Intervals for H: symmetric (default), or kept below 1.
    One of \code{"wald"}, \code{"range-preserving"}.}
  \item{complete_rows}{Leave persons who lack any rating out of the Mokken analysis.
    \code{TRUE} or \code{FALSE}.}
  \item{all_checks}{Run and show every Mokken check, however long it takes.
    \code{TRUE} or \code{FALSE}.}
  \item{interaction}{Bias terms for two facets, such as rater,item; may be given again.
    Text of the form \samp{A,B}.}
  \item{tolerance}{Scale the size that a rater's fault must reach to be flagged: 0.5 is stricter, 2 more forgiving (default 1).
    A number from 0 to 10.}
  \item{pivot}{Never merge these categories with those below them: \code{pivot} Agree keeps agreement apart from disagreement.
    A vector, or one string with commas.}
  \item{omit_unexpected}{Omit and list the ratings that lie Z or more standard deviations from what the model expects.
    A number from 2 to 1000.}
  \item{fail_on}{Exit 1 on any of these: guidelines (3, or 'guidelines'), rater flags (erratic, or 'flags'), or findings as grave as 'problem' or 'warning'.
    A vector, or one string with commas.}
  \item{seed}{Seed of every random draw (default 0).
    A number from 0 to 2147483647.}
  \item{threads}{Threads to use (default: all, up to 32); results do not depend on it.
    A number from 1 to 256.}
  \item{anchors}{Fix measures or thresholds at those in the \code{measures} or \code{categories} table of an earlier result.
    A data frame, or a list of them.}
}
