package app

import (
	"errors"
	"path/filepath"
	"strings"

	"sightglass/internal/analysis/export"
	"sightglass/internal/base/phrase"
	"sightglass/internal/base/safewrite"
	"sightglass/internal/sessions/timeline"
)

type exportDialog struct{ *shell }

func (ui *exportDialog) routes() []route {
	return []route{
		getSteady("exportFormats", ui.listExportFormats),
		getSteady("exportText", ui.exportText),
		post("exportFile", ui.exportFile),
		post("exportSpans", ui.exportSpans),
	}
}

// maxDownload bounds an export that goes through the page, which holds all of it.
const maxDownload = 128 << 20

var errNotChosen = errors.New("an export is saved only to a file that was chosen in the dialog")

type exportFormatList struct {
	Formats []exportFormat `json:"formats"`
}

type exportFormat struct {
	Name  string `json:"name"`
	About string `json:"about"`
	File  string `json:"file"` // the name to suggest
}

type exportChoice struct {
	Session  string `json:"session"`
	Format   string `json:"format"`
	Filter   string `json:"filter"`
	Payloads bool   `json:"payloads"`
	// Together, if it is not empty, replaces Session with sessions whose exports follow one another, as reports can.
	Together []string `json:"together,omitzero"`
}

type exportToFile struct {
	exportChoice
	Path string `json:"path"`
}

type exportToCollector struct {
	exportChoice
	Endpoint string `json:"endpoint"`
	Header   string `json:"header"` // "Name: value", or empty
}

type exported struct {
	Calls int    `json:"calls"`
	Text  string `json:"text"`  // from exportText
	Where string `json:"where"` // from the others
}

func (ui *exportDialog) listExportFormats(ref sessionRef) (list exportFormatList, err error) {
	name := strings.TrimSuffix(filepath.Base(ref.Session), filepath.Ext(ref.Session))
	for _, f := range export.Formats {
		list.Formats = append(list.Formats, exportFormat{f.Name, f.About, name + f.Extensions[0]})
	}
	return list, nil
}

type delivery func(*export.Export, *timeline.Timeline, *export.Format) (calls int, _ error)

func (ui *exportDialog) exporting(c exportChoice, deliver delivery) (calls int, _ error) {
	if len(c.Together) == 0 {
		return ui.exportingOne(c, deliver)
	}
	for _, c.Session = range c.Together {
		some, err := ui.exportingOne(c, deliver)
		if calls += some; err != nil {
			return calls, err
		}
	}
	return calls, nil
}

// exportingOne reads the session on its own, so that live rows never wait for an export.
func (ui *exportDialog) exportingOne(c exportChoice, deliver delivery) (calls int, err error) {
	if err := ui.sessions.permit(c.Session); err != nil {
		return 0, err
	}
	ui.working.Add(1)
	defer ui.working.Done()
	format, err := export.Named(c.Format)
	if err != nil {
		return 0, err
	}
	chosen, err := ui.caller().PlanExport(format, export.Options{Filter: c.Filter, Payloads: c.Payloads})
	if err != nil {
		return 0, err
	}
	t, err := timeline.Open(c.Session)
	if err != nil {
		return 0, err
	}
	defer t.Close()
	if err := t.ReadAll(); err != nil {
		return 0, err
	}
	return deliver(chosen, t, format)
}

// A download is text that refuses to grow past maxDownload.
type download struct{ text strings.Builder }

func (d *download) Write(p []byte) (int, error) {
	if d.text.Len()+len(p) > maxDownload {
		return 0, errors.New("the export is over " + phrase.Size(maxDownload) + ", the limit for a download: use a filter, the desktop window or `sightglass export`")
	}
	return d.text.Write(p)
}

func (ui *exportDialog) exportText(c exportChoice) (exported, error) {
	var out download
	calls, err := ui.exporting(c, func(e *export.Export, t *timeline.Timeline, f *export.Format) (int, error) {
		return e.Write(ui.ctx, &out, t, f)
	})
	return exported{Calls: calls, Text: out.text.String()}, err
}

func (ui *exportDialog) exportFile(c exportToFile) (exported, error) {
	if ui.desktop == nil {
		return exported{}, errors.New("a browser saves an export as a download")
	}
	if _, chosen := ui.saveTargets.Load(c.Path); !chosen {
		return exported{}, errNotChosen
	}
	if len(c.Together) > 1 {
		all, err := ui.exportText(c.exportChoice)
		if err == nil {
			err = safewrite.Create(c.Path, []byte(all.Text), 0o600)
		}
		return exported{Calls: all.Calls, Where: c.Path}, err
	}
	calls, err := ui.exporting(c.exportChoice, func(e *export.Export, t *timeline.Timeline, f *export.Format) (int, error) {
		return e.Save(ui.ctx, c.Path, t, f)
	})
	return exported{Calls: calls, Where: c.Path}, err
}

func (ui *exportDialog) exportSpans(c exportToCollector) (exported, error) {
	collector, err := export.NewCollector(c.Endpoint, []string{c.Header}, ui.workspace.System.Get)
	if err != nil {
		return exported{}, err
	}
	calls, err := ui.exporting(c.exportChoice, func(e *export.Export, t *timeline.Timeline, _ *export.Format) (int, error) {
		return e.Send(ui.ctx, collector, t)
	})
	return exported{Calls: calls, Where: collector.Address}, err
}
