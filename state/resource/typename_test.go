package resource

import "testing"

func TestTypeNamed(t *testing.T) {
	for name, want := range map[string]Type{
		"aws.s3.Bucket":          "aws:s3:Bucket",
		"aws:s3:Bucket":          "aws:s3:Bucket",
		"aws:s3/bucket:Bucket":   "aws:s3/bucket:Bucket",
		"kubernetes.ConfigMapV1": "kubernetes:index:ConfigMapV1",
		"random:RandomPet":       "random:index:RandomPet",
		"aws.Provider":           "pulumi:providers:aws",
		"pulumi.StackReference":  StackReferenceType,
		"Bucket":                 "Bucket",
		"":                       "",
	} {
		if got := TypeNamed(name); got != want {
			t.Errorf("%q: got %s, want %s", name, got, want)
		}
	}
}
