package lint

// toolFixtures returns the fixtures of the rules about tools.
func toolFixtures() []fixture { return nil }
