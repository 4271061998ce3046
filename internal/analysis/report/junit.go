// Package report writes results in the formats that CI systems read: JUnit XML and SARIF.
package report

import (
	"encoding/xml"
	"io"
)

// A Status is how a case ended.
type Status string

// The statuses. Any other counts as Failed, so that a mistake never shows as a pass.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// A Suite is a named group of cases, such as the checks of one session.
type Suite struct {
	Name  string
	Cases []Case
}

// A Case is one check.
type Case struct {
	Name    string
	Status  Status
	Type    string // the kind of failure, such as a severity; may be empty
	Message string // one line on why it failed or was skipped
	Detail  string // the body of a failure, or else the case's output
}

type counts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type suitesElement struct {
	XMLName xml.Name `xml:"testsuites"`
	counts
	Suites []suiteElement `xml:"testsuite"`
}

type suiteElement struct {
	Name string `xml:"name,attr"`
	counts
	Cases []caseElement `xml:"testcase"`
}

type caseElement struct {
	Name    string  `xml:"name,attr"`
	Class   string  `xml:"classname,attr"`
	Failure *reason `xml:"failure"`
	Skipped *reason `xml:"skipped"`
	Output  string  `xml:"system-out,omitempty"`
}

type reason struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// WriteJUnit writes one document. Bytes that XML cannot hold, such as control
// characters and invalid UTF-8, become U+FFFD.
func WriteJUnit(w io.Writer, suites ...Suite) error {
	var root suitesElement
	for _, suite := range suites {
		element := suite.element()
		root.Tests += element.Tests
		root.Failures += element.Failures
		root.Skipped += element.Skipped
		root.Suites = append(root.Suites, element)
	}
	text, err := xml.MarshalIndent(root, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	return err
}

func (s Suite) element() suiteElement {
	element := suiteElement{Name: s.Name, counts: counts{Tests: len(s.Cases)}}
	for _, c := range s.Cases {
		item := caseElement{Name: c.Name, Class: s.Name}
		switch c.Status {
		case Passed:
			item.Output = c.Detail
		case Skipped:
			element.Skipped++
			item.Skipped, item.Output = &reason{Message: c.Message}, c.Detail
		default:
			element.Failures++
			item.Failure = &reason{Message: c.Message, Type: c.Type, Text: c.Detail}
		}
		element.Cases = append(element.Cases, item)
	}
	return element
}
