package settings

import (
	"fmt"
	"testing"

	"sightglass/internal/testkit/generated"
)

func TestGeneratedKeys(t *testing.T) {
	rows := [][]string{{"Key", "Default", "Meaning"}}
	for _, k := range Keys {
		rows = append(rows, []string{generated.Code(k.Name), generated.Code(fmt.Sprint(k.Value(Default()))), k.About})
	}
	generated.Page(t, "settings.md", generated.Blocks{"keys": generated.Table(rows)})
}
