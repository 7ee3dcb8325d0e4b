package format

import "strings"

// ParameterIn returns the name in an operand such as {days}.
func ParameterIn(operand string) (name string, ok bool) {
	name, opened := strings.CutPrefix(operand, "{")
	name, closed := strings.CutSuffix(name, "}")
	return name, opened && closed
}
