package settings

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"gopkg.in/yaml.v3"
)

// Retention holds the limits on recorded sessions. Zero is no limit.
type Retention struct {
	MaxSize      int64         // of the folder
	MaxAge       time.Duration // since a session's last record
	SessionLimit int64         // the size of one trace
	// Doubt is set if the file may have meant other limits. Nothing is to be deleted by these then.
	Doubt error
}

const (
	off = "off"
	day = 24 * time.Hour
	// smallestSession leaves room for a handshake and an ending.
	smallestSession = 64 << 10
)

// ParseSize reads a size above zero, such as 2GiB or 500MB.
func ParseSize(text string) (int64, error) {
	size, err := humanize.ParseBytes(strings.TrimSpace(text))
	// The comma in 1,5GB could be a decimal point, and ParseBytes would drop it.
	if err != nil || size == 0 || size > math.MaxInt64 || strings.Contains(text, ",") {
		return 0, fmt.Errorf("%q is not a size: write it as 500MiB or 2GiB", text)
	}
	return int64(size), nil
}

// ParseAge reads an age above zero, such as 12h, 30d or 6 months.
func ParseAge(text string) (time.Duration, error) {
	compact := strings.ToLower(strings.ReplaceAll(text, " ", ""))
	number := strings.TrimRight(compact, "abcdefghijklmnopqrstuvwxyz")
	n, err := strconv.ParseFloat(number, 64)
	var unit time.Duration
	switch compact[len(number):] {
	case "m":
		if err == nil {
			return 0, fmt.Errorf("%q could be minutes or months: write %smin or %smo", text, number, number)
		}
	case "s", "sec", "second", "seconds":
		unit = time.Second
	case "min", "minute", "minutes":
		unit = time.Minute
	case "h", "hour", "hours":
		unit = time.Hour
	case "d", "day", "days":
		unit = day
	case "w", "week", "weeks":
		unit = 7 * day
	case "mo", "month", "months":
		unit = 30 * day
	case "y", "year", "years":
		unit = 365 * day
	}
	if age := n * float64(unit); err == nil && age >= 1 && age < math.MaxInt64 {
		return time.Duration(age), nil
	}
	if age, err := time.ParseDuration(compact); err == nil && age > 0 {
		return age, nil
	}
	return 0, fmt.Errorf("%q is not an age: write it as 12h, 30d or 6mo", text)
}

func isOff(text string) bool {
	switch strings.ToLower(text) {
	case off, "0", "none", "never", "false", "unlimited":
		return true
	}
	return false
}

func readLimit(to *int64, v *yaml.Node, least int64) error {
	if isOff(v.Value) {
		*to = 0
		return nil
	}
	size, err := ParseSize(v.Value)
	if _, bare := strconv.ParseFloat(strings.TrimSpace(v.Value), 64); bare == nil && size < 1<<20 {
		err = fmt.Errorf("%q has no unit: write it as 500MiB or 2GiB", v.Value)
	}
	switch {
	case err != nil:
		return fmt.Errorf("%w, or off", err)
	case size < least:
		return errors.New("the smallest allowed value is " + limitText(least))
	}
	*to = size
	return nil
}

func readMaxAge(s *Settings, v *yaml.Node) (err error) {
	if s.Retention.MaxAge = 0; isOff(v.Value) {
		return nil
	}
	s.Retention.MaxAge, err = ParseAge(v.Value)
	return err
}

func limitText(size int64) string {
	switch {
	case size == 0:
		return off
	case size%(1<<30) == 0:
		return fmt.Sprint(size>>30, "GiB")
	case size%1e9 == 0:
		return fmt.Sprint(size/1e9, "GB")
	case size%1e6 == 0:
		return fmt.Sprint(size/1e6, "MB")
	case size%(1<<10) != 0:
		return fmt.Sprint(size, "B")
	}
	return sizeText(size)
}

func ageText(age time.Duration) string {
	switch {
	case age == 0:
		return off
	case age%day == 0:
		return fmt.Sprint(int64(age/day), "d")
	case age%time.Hour == 0:
		return fmt.Sprint(int64(age/time.Hour), "h")
	}
	return age.String()
}

// doubt notes a problem with a key that is, or looks like, a limit.
func (s *Settings) doubt(key, problem string) {
	if key = fold(key); strings.HasPrefix(key, "ret") || strings.HasPrefix(key, "max") {
		s.Retention.Doubt = errors.New(problem)
	}
}
