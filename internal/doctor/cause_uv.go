package doctor

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"sightglass/configfinder"
	"sightglass/internal/analysis/known"
)

// uvProblem is that of `uv run`, when it lacks a module or finds nothing to run.
func uvProblem(x *attempt, m known.Match) *Problem {
	project, program := x.uvProject(), m.Group("program")
	switch {
	case project == "":
		p := outsideUVProject(x, program)
		if module := strings.Split(m.Group("module"), ".")[0]; module != "" && !slices.ContainsFunc(p.repairs, func(r repair) bool { return r.fields == nil }) {
			return uvLacks(x, filepath.Dir(x.script()), module).shownBy(m.Found, nil).try(p.repairs...) // there may be no project at all
		}
		return p
	case m.Group("module") != "":
		return uvLacks(x, project, strings.Split(m.Group("module"), ".")[0]).shownBy(m.Found, nil)
	case program == "" || x.launcher().target == 0 || x.argv[x.launcher().target] != program:
		return nil
	case filepath.Ext(program) != ".py":
		p := problem("The project in %s has no program named %s.", project, program).shownBy(m.Found, nil).
			advise("Run `uv add` there with the server's package, or correct the name.")
		return p.try(x.addFlags("--with", program).asking("Let uv install the package " + program + " for this server?"))
	}
	s := x.wordSlot(x.launcher().target)
	s.value = filepath.Join(project, program)
	p := problem("The project in %s has no file %s.", project, program).advise("Name the file that starts the server.")
	if scripts, _ := filepath.Glob(filepath.Join(project, "*.py")); len(scripts) == 1 {
		p.try(s.write("Use "+scripts[0]+" instead.", scripts[0]).asking("Is " + scripts[0] + " the file that " + x.server.Name + " should run? If you agree, it is run."))
	}
	return p.try(askFor(s))
}

// uvProject returns the folder of the project that uv runs in, or "".
func (x *attempt) uvProject() string {
	for _, s := range x.slots() {
		if s.name == "--directory" || s.name == "--project" {
			return x.system.Abs(s.value)
		}
	}
	if exists(filepath.Join(x.system.Dir, "pyproject.toml")) {
		return x.system.Dir
	}
	return ""
}

func outsideUVProject(x *attempt, program string) *Problem {
	p := problem("uv looks for a project in its working folder, and %s starts it in %s, so the server runs without the project's packages.",
		x.client, x.system.Dir)
	folders := x.pythonFolders()
	for _, folder := range folders {
		switch {
		case folder == x.system.Dir:
		case isDir(filepath.Join(folder, ".venv")):
			p.try(x.inFolder(folder))
		case exists(filepath.Join(folder, "pyproject.toml")):
			p.try(x.inFolder(folder).asking("Let uv install the packages of the project in " + folder + "?"))
		}
	}
	if found := x.clones(cmp.Or(program, x.server.Name) + "/pyproject.toml"); len(p.repairs) == 0 && len(found) == 1 {
		p.try(x.inFolder(filepath.Dir(found[0])).asking("Is " + filepath.Dir(found[0]) + " the project of " + x.server.Name + "? uv will install and run it."))
	}
	if len(p.repairs) == 0 {
		p.advise("Add --directory and the project's folder to the arguments, before run.")
	}
	return p.try(askFor(slot{id: "project", label: "The project's folder", index: -1, value: x.Finder.UserHome, set: func(e *configfinder.Entry, folder string) {
		x.inFolder(folder).edit(e)
	}}))
}

// packageOf returns the package that has a module, for the usual ones. Any other is not guessed: a stranger may own that name.
func packageOf(module string) string {
	if slices.Contains(strings.Fields("fastmcp httpx requests aiohttp pydantic anyio click typer uvicorn starlette fastapi numpy pandas openai boto3"), module) {
		return module
	}
	return map[string]string{
		"mcp": "mcp[cli]", "bs4": "beautifulsoup4", "yaml": "pyyaml", "PIL": "pillow", "dotenv": "python-dotenv", "fitz": "pymupdf", "jwt": "pyjwt",
		"cv2": "opencv-python", "sklearn": "scikit-learn", "dateutil": "python-dateutil", "pydantic_settings": "pydantic-settings",
	}[module]
}

// uvLacks is the problem of a module that is not among the packages which uv installs for the server.
func uvLacks(x *attempt, project, module string) *Problem {
	p := problem("The server imports %s, which is not among the packages that uv installs for it.", module).
		advise("Add the package to the server's dependencies, or give it to uv with --with, before the server's name.")
	if file := filepath.Join(project, "requirements.txt"); project != "" && exists(file) && !slices.Contains(x.argv, "--with-requirements") {
		p.try(x.addFlags("--with-requirements", file).asking("Let uv install the packages in " + file + " for this server?"))
	}
	if name := packageOf(module); name != "" && !hasWords(x.argv, []string{"--with", name}) {
		p.try(x.addFlags("--with", name).asking("Let uv install the package " + name + " for this server?"))
	}
	return p.try(askFor(slot{id: "package " + module, label: "The name of the package with " + module, index: -1, plain: true,
		set: func(e *configfinder.Entry, name string) { x.addFlags("--with", name).edit(e) }}))
}

// withNpx starts with npx a package that is plainly one of npm's.
func withNpx(x *attempt, _ known.Match) []repair {
	l := x.launcher()
	if l.kind != "uv" || !l.fetches || l.target == 0 {
		return nil
	}
	name, _, _ := strings.Cut(x.argv[l.target], "@latest")
	if !strings.HasPrefix(name, "@") && name != "mcp-remote" {
		return nil
	}
	return []repair{x.rewrite("Start it with npx -y.", func(argv []string) []string { return slices.Replace(argv, 0, l.target, "npx", "-y") }).
		asking("Let npx install " + name + " from npm?")}
}

// throughUV has uv install the packages that a script's project lists, and run the script with them.
func (x *attempt) throughUV() []repair {
	root, programs := projectRoot(x.script()), x.terminal().Locate("uv")
	if x.launcher().kind != "python" || x.launcher().flags != 1 || len(programs) == 0 || root == "" {
		return nil
	}
	words, file := []string{programs[0], "run", "--project", root, "python"}, filepath.Join(root, "pyproject.toml")
	if !exists(file) {
		file = filepath.Join(root, "requirements.txt")
		words = []string{programs[0], "run", "--no-project", "--with-requirements", file, "python"}
	}
	if !exists(file) {
		return nil
	}
	return []repair{x.rewrite("Start it with uv, which installs the packages in "+file+".", func(argv []string) []string {
		return slices.Replace(argv, 0, 1, words...)
	}).asking("Let uv install the packages in " + file + "?")}
}
