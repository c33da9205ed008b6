\name{og_collapse}
\alias{og_collapse}
\title{Compare Every Way to Merge Categories}
\description{
Refits the model for each merging of neighbouring categories, and recommends one coding,
which may be no change.
}
\value{
A list of data frames, of class \code{"ogive"}, which \link{print.ogive} describes.
The table \code{collapsings} has a row for each coding.
}
\seealso{\link{ogive-package} for how data and arguments are read.}
\examples{
survey <- og_simulate(categories = 4, plant = "split=2")$ratings
codings <- og_collapse(survey, threads = 2)$collapsings
codings$coding[codings$recommended]
}
% The rest is written by ./dev generate, from the option tables.
\usage{
og_collapse(data, person = NULL, rater = NULL, item = NULL, score = NULL,
            columns = NULL, columns_are = NULL, facet = NULL, group = NULL,
            ignore = NULL, keep = NULL, drop = NULL, categories = NULL,
            missing = NULL, repeats = NULL, blank_keys = NULL, reverse = NULL,
            recode = NULL, model = NULL, scale_by = NULL, scale = NULL,
            empty = NULL, thresholds = NULL, link = NULL, uncentred = NULL,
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
