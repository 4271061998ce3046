package generated

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// Path returns the place of a file that is named from the repository's root.
func Path(name string) string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return filepath.Join(dir, name)
}

// A Source holds the comments of one package.
type Source struct {
	Doc string // the package's own comment
	// Comments has those of variables and constants by name, and those of fields as Type.Field.
	Comments  map[string]string
	Constants []Constant // those that are strings, in the order of the source
}

// A Constant is a named string. Type is empty if it has none of its own.
type Constant struct{ Name, Type, Value string }

// ReadSource parses the package in a folder, which is named from the repository's root.
func ReadSource(t *testing.T, folder string) *Source {
	t.Helper()
	s := &Source{Comments: map[string]string{}}
	paths, _ := filepath.Glob(Path(folder + "/*.go"))
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		s.Doc = cmp.Or(s.Doc, oneLine(file.Doc))
		for _, declaration := range file.Decls {
			if group, ok := declaration.(*ast.GenDecl); ok {
				s.read(group)
			}
		}
	}
	return s
}

func (s *Source) read(group *ast.GenDecl) {
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			if structure, ok := spec.Type.(*ast.StructType); ok {
				for _, field := range structure.Fields.List {
					for _, name := range field.Names {
						s.Comments[spec.Name.Name+"."+name.Name] = cmp.Or(oneLine(field.Comment), oneLine(field.Doc))
					}
				}
			}
		case *ast.ValueSpec:
			above := spec.Doc
			if !group.Lparen.IsValid() {
				above = group.Doc
			}
			s.Comments[spec.Names[0].Name] = cmp.Or(oneLine(spec.Comment), oneLine(above))
			if group.Tok == token.CONST && len(spec.Values) == 1 {
				s.addConstant(spec)
			}
		}
	}
}

func (s *Source) addConstant(spec *ast.ValueSpec) {
	literal, ok := spec.Values[0].(*ast.BasicLit)
	if !ok || literal.Kind != token.STRING {
		return
	}
	c := Constant{Name: spec.Names[0].Name}
	c.Value, _ = strconv.Unquote(literal.Value) // the parser has accepted it
	if name, ok := spec.Type.(*ast.Ident); ok {
		c.Type = name.Name
	}
	s.Constants = append(s.Constants, c)
}

func oneLine(comment *ast.CommentGroup) string {
	return strings.Join(strings.Fields(comment.Text()), " ")
}

// opening matches the words with which a doc comment names its subject, as in "Zone is ".
var opening = regexp.MustCompile(`^(\w+) (?:(?:is|are) )?`)

// Describe returns a comment as a sentence for the manual. It leaves out the Go name that starts a doc comment.
func (s *Source) Describe(name string) string {
	comment := s.Comments[name]
	if m := opening.FindStringSubmatch(comment); m != nil && strings.HasSuffix("."+name, "."+m[1]) {
		comment = comment[len(m[0]):]
	}
	return Sentence(comment)
}

// Values returns a table of the constants of one type, each of which must have a comment.
func (s *Source) Values(t *testing.T, typeName string) string {
	t.Helper()
	rows := [][]string{{"Value", "Meaning"}}
	for _, c := range s.Constants {
		if c.Type != typeName || c.Value == "" {
			continue
		}
		if s.Comments[c.Name] == "" {
			t.Errorf("%s needs a comment, which the manual shows", c.Name)
		}
		rows = append(rows, []string{Code(c.Value), s.Describe(c.Name)})
	}
	if len(rows) == 1 {
		t.Errorf("there is no constant of the type %s", typeName)
	}
	return Table(rows)
}
