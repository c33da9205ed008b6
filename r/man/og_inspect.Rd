\name{og_inspect}
\alias{og_inspect}
\title{How the Data Will Be Read}
\description{
Says which columns are taken for persons, raters and ratings, and which are left out,
without fitting a model.
}
\value{
A list of data frames, of class \code{"ogive"}, which \link{print.ogive} describes.
Its tables are \code{input}, \code{design} and \code{codes}.
}
\seealso{\link{ogive-package} for how data and arguments are read.}
\examples{
og_inspect(og_simulate(raters = 3)$ratings)
}
% The rest is written by ./dev generate, from the option tables.
\usage{
og_inspect(data, person = NULL, rater = NULL, item = NULL, score = NULL,
           columns = NULL, columns_are = NULL, facet = NULL, group = NULL,
           ignore = NULL, keep = NULL, drop = NULL, categories = NULL,
           missing = NULL, repeats = NULL, blank_keys = NULL, reverse = NULL,
           recode = NULL, threads = NULL)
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
  \item{threads}{Threads to use (default: all, up to 32); results do not depend on it.
    A number from 1 to 256.}
}
