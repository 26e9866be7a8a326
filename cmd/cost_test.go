package cmd

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestCostRefreshDownloadsARegion(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, "/current/eu-west-1/index.csv") {
			http.NotFound(w, r)
			return
		}
		fmt.Fprint(w, "Publication Date,2030-01-02T03:04:05Z\nOfferCode,AmazonEC2\n"+
			"SKU,TermType,Unit,PricePerUnit,Currency,usageType\n")
		if strings.HasPrefix(r.URL.Path, "/offers/v1.0/aws/AmazonEC2/") {
			fmt.Fprint(w, "A,OnDemand,Hrs,0.05,USD,EU-NatGateway-Hours\n")
		}
	}))
	defer server.Close()
	home := t.TempDir()
	for _, step := range [][2]string{
		{"refresh --region nowhere --from " + server.URL, "404 Not Found; check the region's name"},
		{"refresh --region eu-west-1 --from " + server.URL, "1 price from"},
		{"prices nat --region eu-west-1", "nat-gateway eu-west-1 $36.5 2030-01-02"},
	} {
		command := exec.Command("cairn", strings.Fields("cost "+step[0])...)
		command.Dir = home
		command.Env = []string{
			"CAIRN_HOME=" + home, "PATH=" + os.Getenv("PATH"), "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"),
		}
		out, _ := command.CombinedOutput()
		if !strings.Contains(strings.Join(strings.Fields(string(out)), " "), step[1]) {
			t.Errorf("cost %s printed %s", step[0], out)
		}
	}
}
