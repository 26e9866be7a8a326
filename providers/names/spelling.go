package names

import "strings"

// Camel spells a Terraform name as a program does: "cidr_block" is "cidrBlock". It also names an attribute that a
// newer provider has and a table lacks.
func Camel(native string) string {
	rest := strings.TrimLeft(native, "_")
	words := strings.Split(rest, "_")
	for i := 1; i < len(words); i++ {
		words[i] = capital(words[i])
	}
	return native[:len(native)-len(rest)] + strings.Join(words, "")
}

func capital(word string) string {
	if word == "" {
		return ""
	}
	return strings.ToUpper(word[:1]) + word[1:]
}
