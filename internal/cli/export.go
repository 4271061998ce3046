package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"sightglass/internal/analysis/export"
	"sightglass/internal/base/phrase"
	"sightglass/internal/sessions/filter"
	"sightglass/internal/sessions/timeline"
)

type exportOptions struct {
	*invocation
	export.Options
	format, output, endpoint string
	headers                  []string
}

func exportCommand(in *invocation) *cobra.Command {
	e := &exportOptions{invocation: in}
	var formats strings.Builder
	for _, f := range export.Formats {
		fmt.Fprintf(&formats, "  %-8s%s\n", f.Name, f.About)
	}
	cmd := &cobra.Command{
		Use:   "export [SESSION]",
		Short: "Write a session as a bug report, a web page, a spreadsheet, spans or another format",
		Long:  "Write a session, or the calls of it that match a filter, in one of these formats:\n\n" + formats.String() + "\n" + sessionHelp,
		Example: "  sightglass export notes --format report\n  sightglass export notes --filter is:failed -o failed.csv\n" +
			"  sightglass export notes --format otlp --endpoint http://localhost:4318",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return e.run(cmd.Context(), args) },
	}
	flags := cmd.Flags()
	flags.StringVar(&e.format, "format", "", "the `format` (default: from the file's extension, else jsonl)")
	flags.StringVarP(&e.output, "output", "o", "", "write to this `file`, and not to standard output")
	flags.StringVar(&e.Filter, "filter", "", "only the calls that match these `terms`, as in 'is:failed tool:search took:>2s'")
	flags.StringVar(&e.endpoint, "endpoint", "", "send otlp to the collector at this `URL`, over HTTP")
	flags.StringArrayVar(&e.headers, "header", nil, "send the collector this `header`, as \"Name: value\", beside those in OTEL_EXPORTER_OTLP_HEADERS; repeatable")
	flags.BoolVar(&e.Payloads, "payloads", false, "put arguments and results in otlp spans")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(export.Names(), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func (e *exportOptions) run(ctx context.Context, args []string) error {
	format, err := e.chooseFormat()
	if err != nil {
		return err
	}
	var collector *export.Collector
	if e.endpoint != "" {
		if collector, err = export.NewCollector(e.endpoint, e.headers, os.Getenv); err != nil {
			return err
		}
	}
	caller, err := e.caller()
	if err != nil {
		return err
	}
	e.viewerSettings() // for its warnings
	if _, err := filter.Parse(e.Filter, 0); err != nil {
		return fmt.Errorf("--filter: %w", err)
	}
	chosen, err := caller.PlanExport(format, e.Options)
	if err != nil {
		return err
	}
	all, err := e.readTimelines(args, false)
	if err != nil {
		return err
	}
	defer all.close()
	for _, notice := range all[0].Notices() {
		e.warn("%s", notice)
	}
	calls, err := e.deliver(ctx, chosen, all[0], format, collector)
	if err == nil && calls == 0 && e.Filter != "" {
		e.warn("No call matches the filter.")
	}
	return err
}

func (e *exportOptions) chooseFormat() (format *export.Format, err error) {
	switch {
	case e.format != "":
		format, err = export.Named(e.format)
	case e.endpoint != "":
		format, err = export.Named("otlp")
	case e.output == "" || e.output == "-":
		format, err = export.Named("jsonl")
	default:
		if format = export.ForPath(e.output); format == nil {
			err = fmt.Errorf("the name %s implies no format: add --format with one of %s", e.output, strings.Join(export.Names(), ", "))
		}
	}
	switch {
	case err != nil:
		return nil, err
	case e.endpoint != "" && format.Name != "otlp":
		return nil, fmt.Errorf("only otlp goes to an --endpoint: write %s to a file with -o", format.Name)
	case e.endpoint == "" && len(e.headers) > 0:
		return nil, errors.New("--header is for a collector: name it with --endpoint")
	}
	return format, nil
}

func (e *exportOptions) deliver(ctx context.Context, chosen *export.Export, t *timeline.Timeline, format *export.Format, collector *export.Collector) (calls int, err error) {
	toFile := e.output != "" && e.output != "-"
	if !toFile && (collector == nil || e.output == "-") {
		calls, err = e.print(ctx, chosen, t, format)
	}
	if err != nil || !toFile && collector == nil {
		return calls, err
	}
	// An interrupted export takes its half-written file away.
	ctx, stop := interruptible(ctx)
	defer stop()
	if toFile {
		bar := e.startProgress("Exporting")
		calls, err = chosen.Save(ctx, e.output, t, format)
		if bar.stop(); err == nil {
			e.note("Exported %s to %s.", phrase.Count(calls, "call"), e.output)
		}
	}
	if err == nil && collector != nil {
		bar := e.startProgress("Sending")
		calls, err = chosen.Send(ctx, collector, t)
		if bar.stop(); err == nil {
			e.note("Sent %s to %s.", phrase.Count(calls, "span"), collector.Address)
		}
	}
	return calls, err
}

// print gives a pipe the exact bytes, and a terminal nothing that it would act on.
func (e *exportOptions) print(ctx context.Context, chosen *export.Export, t *timeline.Timeline, format *export.Format) (calls int, err error) {
	if !e.out.isTerminal() {
		return chosen.Write(ctx, e.out.w, t, format)
	}
	r, w := io.Pipe()
	go func() {
		calls, err = chosen.Write(ctx, w, t, format)
		w.Close()
	}()
	for lines := bufio.NewReader(r); ; {
		line, end := lines.ReadString('\n')
		if e.out.lines(line); end != nil {
			return calls, err
		}
	}
}
