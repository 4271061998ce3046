package version

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/mod/semver"
)

// Newer reports whether version a comes after b. A name that is no version, such as "dev", is in no order.
func Newer(a, b string) bool {
	tagA, commitsA := described(a)
	tagB, commitsB := described(b)
	return semver.IsValid(tagA) && semver.IsValid(tagB) && cmp.Or(semver.Compare(tagA, tagB), commitsA-commitsB) > 0
}

// described splits what git describe gives, since semver would take 1.2.0-4-gabc1234 for a preview of 1.2.0.
func described(number string) (tag string, commitsPast int) {
	parts := regexp.MustCompile(`(?s)^(.*?)(?:-(\d+)-g[0-9a-f]+)?(?:-dirty)?$`).FindStringSubmatch(number)
	commitsPast, _ = strconv.Atoi(parts[2])
	return "v" + strings.TrimPrefix(parts[1], "v"), commitsPast
}
