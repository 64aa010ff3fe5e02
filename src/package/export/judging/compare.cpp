// Compares an output with the answer, by the rule that is defined above. A negative tolerance is
// none. It is called with INPUT OUTPUT ANSWER, and exits with 0 if they agree and with 1 if not.

#include <algorithm>
#include <cctype>
#include <cfloat>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>

enum Spacing { BYTES, LINES, TOKENS, TOKENS_AND_SPACES, TOKENS_IN_LINES, TOKENS_IN_FILLED_LINES };
static const Spacing spacing = SPACING;
static const char *const SPACES = " \t\n\v\f\r";

static std::string content(const char *path) {
    std::FILE *file = std::fopen(path, "rb");
    if (!file) std::exit(3);
    std::string text;
    char block[1 << 16];
    while (size_t size = std::fread(block, 1, sizeof block, file)) text.append(block, size);
    std::fclose(file);
    if (IGNORES_CASE)
        for (char &c : text) c = std::tolower((unsigned char)c);
    return text;
}

static void trim_end(std::string &text, const char *signs) {
    text.erase(text.find_last_not_of(signs) + 1);
}

// Rewrites the whitespace, so that it is the same wherever the rule sees no difference.
static std::string normalised(const std::string &text) {
    if (spacing == BYTES || spacing == TOKENS_AND_SPACES) return text;
    const bool keeps_empty_lines = spacing == LINES || spacing == TOKENS_IN_LINES;
    std::string result;
    for (char c : text) {
        bool is_break = c == '\n' || (c == '\r' && spacing == TOKENS_IN_FILLED_LINES);
        bool starts_line = result.empty() || result.back() == '\n';
        if (is_break && spacing != TOKENS) {
            trim_end(result, " \t\r");
            if (keeps_empty_lines || !starts_line) result += '\n';
        } else if (spacing == LINES || !std::isspace((unsigned char)c)) {
            result += c;
        } else if (!starts_line && result.back() != ' ') {
            result += ' ';
        }
    }
    trim_end(result, " \t\r\n");
    return result;
}

static bool is_number(const std::string &token, double &value) {
    if (token.empty() || token.find_first_not_of("0123456789+-.eE") != token.npos) return false;
    char *end;
    value = std::strtod(token.c_str(), &end);
    return !*end && std::isfinite(value);
}

// The integer without a plus sign and leading zeros, or nothing if the token is no integer.
static std::string as_integer(const std::string &token) {
    size_t start = token[0] == '-' || token[0] == '+';
    if (start == token.size() || token.find_first_not_of("0123456789", start) != token.npos) return "";
    start = token.find_first_not_of('0', start);
    return start == token.npos ? "0" : (token[0] == '-' ? "-" : "") + token.substr(start);
}

static bool tokens_agree(const std::string &expected, const std::string &got) {
    if (expected == got) return true;
    if (ABSOLUTE_TOLERANCE < 0 && RELATIVE_TOLERANCE < 0) return false;
    if (INTEGERS_ARE_EXACT && as_integer(expected) != "" && as_integer(got) != "")
        return as_integer(expected) == as_integer(got);
    double wanted, found;
    if (!is_number(expected, wanted) || !is_number(got, found)) return false;
    double size = std::fabs(wanted), allowed = std::max(ABSOLUTE_TOLERANCE, RELATIVE_TOLERANCE * size);
    // 0.4 is within 0.1 of 0.3, although the nearest doubles are not.
    if (INTEGERS_ARE_EXACT) allowed += std::min(2 * DBL_EPSILON * (size + allowed), allowed);
    return std::fabs(found - wanted) <= allowed;
}

// Takes the next token, or else one sign of whitespace.
static std::string next(const std::string &text, size_t &at) {
    size_t start = at;
    at = std::min(std::max(text.find_first_of(SPACES, at), at + 1), text.size());
    return text.substr(start, at - start);
}

int main(int, char **argv) {
    const std::string output = normalised(content(argv[2])), answer = normalised(content(argv[3]));
    for (size_t in_output = 0, in_answer = 0; in_output < output.size() || in_answer < answer.size();) {
        std::string got = next(output, in_output), expected = next(answer, in_answer);
        if (!tokens_agree(expected, got)) {
            std::fprintf(stderr, "wrong answer expected `%.60s`, got `%.60s`\n", expected.c_str(), got.c_str());
            return 1;
        }
    }
    std::fputs("ok the output is correct\n", stderr);
    return 0;
}
