# Files that seldom change what ships. The last pattern that fits a path decides, and "!" takes a path back out.
["*.md", "*.adoc", "*.rst", "docs/*", "doc/*", "*OWNERS", "*OWNERS_ALIASES", "LICENSE*", ".github/*", ".tekton/*", ".gitignore",
 ".golangci.*", "*_test.go", "*/testdata/*", "*.spec.ts", "*.spec.tsx", "*/__tests__/*", "!test/*", "!tests/*", "!*e2e*"]
