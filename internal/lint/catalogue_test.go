package lint

func protocolFixtures() []fixture {
	return []fixture{
		{rule: "stdout-pollution", name: "banner", trace: legacySession().Stray("listening"), finds: "listening"},
		{rule: "stdout-pollution", name: "stderr", trace: modernSession().Stderr("listening").Server(failure(1, 1, "no"))},
	}
}
