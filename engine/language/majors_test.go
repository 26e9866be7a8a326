package language

import "testing"

func TestAdmitsMajor(t *testing.T) {
	for npmRange, want := range map[string]bool{
		"^5": false, "5.x": false, "~6.66.2": false, "6.0.0": false, "v5.42.0": false, "<7": false, "5 - 6": false,
		">=5 <7.0.0": false, "^8.0.0": false, "6.0.0-alpha.1": false,
		"^7": true, "7.1.3": true, "~7.60": true, ">7.1 <7.5": true, ">=5": true, "^5 || ^7": true, "*": true,
		"7.0.0-alpha.1": true, "": true, "latest": true, "workspace:*": true, "file:../aws": true,
	} {
		if got := AdmitsMajor(npmRange, 7); got != want {
			t.Errorf("%q admits version 7: got %v, want %v", npmRange, got, want)
		}
	}
}
