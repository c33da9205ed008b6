#include "render/number.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

enum { DIGITS = 9 };

static const double powers[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
static const double largest_whole = 0x1p53;

/* "000" to "999", four bytes each. */
// clang-format off
#define TEN(start) start "0", start "1", start "2", start "3", start "4", start "5", start "6",    \
    start "7", start "8", start "9"
#define HUNDRED(start) TEN(start "0"), TEN(start "1"), TEN(start "2"), TEN(start "3"),             \
    TEN(start "4"), TEN(start "5"), TEN(start "6"), TEN(start "7"), TEN(start "8"), TEN(start "9")
static const char triples[1001][4] = {HUNDRED("0"), HUNDRED("1"), HUNDRED("2"), HUNDRED("3"),
    HUNDRED("4"), HUNDRED("5"), HUNDRED("6"), HUNDRED("7"), HUNDRED("8"), HUNDRED("9")};
// clang-format on

/* At least `least` digits, and a point before the last `decimals` of them. */
static char *write_digits(char *to, uint64_t number, int least, int decimals) {
    int count = 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10)
        count++;
    count = count < least ? least : count;
    char *end = to + count + (decimals > 0), *at = end;
    for (int place = 1; place <= count; place++, number /= 10) {
        *--at = (char)('0' + number % 10);
        if (place == decimals)
            *--at = '.';
    }
    return end;
}

/* `number` is below a million. */
static inline char *write_small_whole(char *to, uint32_t number) {
    uint32_t high = number < 1000 ? number : number / 1000, zeros = (high < 100) + (high < 10);
    memcpy(to, (const char *)triples + sizeof *triples * high + zeros, sizeof *triples);
    to += 3 - zeros;
    memcpy(to, triples[number % 1000], sizeof *triples);
    return number < 1000 ? to : to + 3;
}

/* Gives the first digit. */
static inline char write_nine_digits(char *to, uint32_t number) {
    uint32_t millions = number / 1000000, thousands = number / 1000;
    memcpy(to, triples[millions], sizeof *triples);
    memcpy(to + 3, triples[thousands - 1000 * millions], sizeof *triples);
    memcpy(to + 6, triples[number - 1000 * thousands], sizeof *triples);
    return triples[millions][0];
}

/* The text that ends at `end` must hold a point. */
static inline char *trim_zeros(char *end) {
    if (end[-1] != '0') /* a branch, so that what is written next need not wait for the digits */
        return end;
    while (end[-1] == '0')
        end--;
    return end - (end[-1] == '.');
}

static char *write_scientific(char *to, double size) {
    int exponent = (int)floor(log10(size));
    int half = exponent / 2; /* in two steps, since 1e320 is not a double */
    double mantissa = size / pow(10, half) / pow(10, exponent - half);
    uint64_t digits = (uint64_t)(mantissa * powers[DIGITS - 1] + 0.5);
    if (digits >= (uint64_t)powers[DIGITS]) {
        digits /= 10;
        exponent++;
    }
    to = trim_zeros(write_digits(to, digits, DIGITS, DIGITS - 1));
    *to++ = 'e';
    *to++ = exponent < 0 ? '-' : '+';
    return write_digits(to, (uint64_t)(exponent < 0 ? -exponent : exponent), 2, 0);
}

/* For a size from 1e-5 up to 1e6. The power of two leaves two powers of ten to choose from. */
static inline int decimal_exponent(double size) {
    static const double from_least[] = {1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 1e-1, 1e0,
                                        1e1,  1e2,  1e3,  1e4,  1e5,  1e6};
    uint64_t bits;
    memcpy(&bits, &size, sizeof bits);
    int place = (((int)(bits >> 52) - 1023) * 1233 + 6 * 4096) / 4096; /* log10(2) is 1233/4096 */
    return place - 6 + (size >= from_least[place + 1]);
}

/* Nearly every statistic comes this way. Those below 10 take no branch on their size. */
static inline char *write_plain(char *to, double size) {
    int exponent = decimal_exponent(size);
    uint32_t digits = (uint32_t)(size * powers[DIGITS - 1 - exponent] + 0.5);
    if (digits >= 1000000000) {
        digits /= 10;
        exponent++;
    }
    if (exponent <= 0) {
        static const char zeros[8] = {'0', '0', '0', '0', '0', '0', '0', '0'};
        memcpy(to, zeros, sizeof zeros);
        char first = write_nine_digits(to + 1 - exponent, digits);
        to[0] = (char)('0' + (first - '0') * (exponent == 0));
        to[1] = '.';
        return trim_zeros(to + 1 - exponent + DIGITS);
    }
    write_nine_digits(to + 1, digits);
    for (int place = 0; place <= exponent; place++)
        to[place] = to[place + 1];
    to[exponent + 1] = '.';
    return trim_zeros(to + DIGITS + 1);
}

char *og_number_write(char *to, double value) {
    double size = fabs(value);
    *to = '-';
    to += value < 0;
    if (size < 1e6) {
        int32_t whole = (int32_t)size;
        if (whole == size)
            return write_small_whole(to, (uint32_t)whole);
        return size < 1e-5 ? write_scientific(to, size) : write_plain(to, size);
    }
    if (size > largest_whole)
        return write_scientific(to, size);
    if ((double)(int64_t)size == size)
        return write_digits(to, (uint64_t)size, 1, 0);
    return trim_zeros(write_digits(to, (uint64_t)(size * 1000 + 0.5), 4, 3));
}

char *og_number_write_hundredths(char *to, double value) {
    if (!(fabs(value) < 1e5))
        return og_number_write(to, round(value * 100) / 100);
    uint32_t hundredths = (uint32_t)(fabs(value) * 100 + 0.5), fraction = hundredths % 100;
    *to = '-';
    to = write_small_whole(to + (value < 0 && hundredths > 0), hundredths / 100);
    memcpy(to, triples[fraction], sizeof *triples);
    *to = '.';
    return to + (fraction > 0 ? 2 : 0) + (fraction % 10 > 0);
}

char *og_number_write_fixed(char *to, double value, int decimals) {
    decimals = decimals > DIGITS ? DIGITS : decimals;
    double scaled = fabs(value) * powers[decimals] + 0.5;
    if (scaled > largest_whole)
        return og_number_write(to, value);
    uint64_t digits = (uint64_t)scaled;
    *to = '-';
    to += value < 0 && digits > 0;
    return write_digits(to, digits, decimals + 1, decimals);
}

const char *og_number_string(og_pool *pool, double value, int decimals) {
    char digits[OG_NUMBER_ROOM];
    char *end = decimals < 0 ? og_number_write(digits, value)
                             : og_number_write_fixed(digits, value, decimals);
    return og_pool_text(pool, digits, (size_t)(end - digits));
}
