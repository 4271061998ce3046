package app

import (
	"strings"
	"testing"
)

func TestACopyIsPreviewedAndThenMade(t *testing.T) {
	v := newViewer(t)
	v.saveConfig(".cursor/mcp.json", twoServers)
	v.expect("servers", none{}, "notes")
	order := copyOrder{Key: v.app.configs.current().Servers[0].Key(), Client: "gemini"}
	plan := replyOf[copyPlan](v, "planCopy", order)
	if !strings.Contains(plan.Diff, "/bin/cat") || strings.Contains(plan.Diff, "hunter2") || len(plan.Notes) != 1 || contentsOf(plan.Path) != "" {
		t.Errorf("got %+v", plan)
	}
	if replyOf[advice](v, "copyServer", order); !strings.Contains(contentsOf(plan.Path), "hunter2") {
		t.Errorf("the copy is %s", contentsOf(plan.Path))
	}
	for _, target := range replyOf[copyTargetList](v, "copyTargets", keyed{order.Key}).Targets {
		if target.Taken != (target.Client == "gemini") || target.Client == "cursor" || target.Refusal != "" {
			t.Errorf("got %+v", target)
		}
	}
	v.expect("copyServer", order, "already has a server named notes")
	v.expect("planCopy", copyOrder{Key: "no such key", Client: "zed"}, errEntryGone.Error())
}
