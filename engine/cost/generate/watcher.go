package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cairn/cairn/engine/cost"
)

// regionCodes has the regions that need no opting in, by the names that AWS's price pages give them.
var regionCodes = map[string]string{
	"US East (N. Virginia)": "us-east-1", "US East (Ohio)": "us-east-2",
	"US West (N. California)": "us-west-1", "US West (Oregon)": "us-west-2",
	"Canada (Central)": "ca-central-1", "South America (Sao Paulo)": "sa-east-1",
	"EU (Ireland)": "eu-west-1", "EU (London)": "eu-west-2", "EU (Paris)": "eu-west-3",
	"EU (Frankfurt)": "eu-central-1", "EU (Stockholm)": "eu-north-1",
	"Asia Pacific (Tokyo)": "ap-northeast-1", "Asia Pacific (Seoul)": "ap-northeast-2",
	"Asia Pacific (Osaka)": "ap-northeast-3", "Asia Pacific (Singapore)": "ap-southeast-1",
	"Asia Pacific (Sydney)": "ap-southeast-2", "Asia Pacific (Mumbai)": "ap-south-1",
}

// metric turns the names in one file that match a pattern into an item, which may use the pattern's groups.
type metric struct {
	file, pattern, item string
	// periods is how many of the price's periods make a month.
	periods float64
}

func metrics() []metric {
	const hourly, monthly = cost.HoursPerMonth, 1
	all := []metric{
		{"ec2", `OnDemand Linux-instancetype-(\S+)`, "ec2/$1", hourly},
		{"ecs", "perCPU per hour", "fargate/vcpu", hourly},
		{"ecs", "perGB per hour", "fargate/gb", hourly},
		{"ecs", "ARM perCPU per hour", "fargate/vcpu/arm64", hourly},
		{"ecs", "ARM perGB per hour", "fargate/gb/arm64", hourly},
		{"eks", "Compute per Hours", "eks-cluster", hourly},
		{"elb", "Application Load Balancer Hours", "lb/application", hourly},
		{"elb", "Network Load Balancer Hours", "lb/network", hourly},
		{"elb", "Gateway Load Balancer Hours", "lb/gateway", hourly},
		{"elb", "Classic Load Balancer Hours", "lb/classic", hourly},
		{"vpc", "Hourly charge for In use Public IPv4 Addresses per Hrs", "public-ipv4", hourly},
	}
	for zones, suffix := range map[string]string{"Single": "", "Multi": "/multi-az"} {
		for name, engine := range map[string]string{"postgresql": "postgres", "mysql": "mysql", "mariadb": "mariadb"} {
			pattern := `Database Instance \w+ No license required db (\S+) .+ ` + zones + `-AZ \w+ Generation`
			item := "rds/" + engine + "/db.${1}" + suffix
			all = append(all, metric{"rds-" + name + "-ondemand", pattern, item, hourly})
		}
		for name, item := range map[string]string{
			"Database Storage %s AZ General Purpose":      "rds-storage/gp2",
			"Database Storage %s AZ General Purpose-GP3":  "rds-storage/gp3",
			"Database Storage %s AZ Provisioned IOPS":     "rds-storage/io1",
			"Database Storage %s AZ Provisioned IOPS-IO2": "rds-storage/io2",
			"Database Storage %s AZ Magnetic":             "rds-storage/standard",
			"Provisioned Throughput %s AZ":                "rds-throughput/gp3",
			"Provisioned IOPS %s AZ":                      "rds-iops/io1",
			"Provisioned GP3 IOPS %s AZ":                  "rds-iops/gp3",
		} {
			all = append(all, metric{"rds-storage", fmt.Sprintf(name, zones), item + suffix, monthly})
		}
	}
	return all
}

// watcher reads a daily copy of the files behind AWS's price pages.
func watcher(clone string) ([]cost.Price, error) {
	var prices []cost.Price
	for _, m := range metrics() {
		found, err := m.read(clone)
		if err != nil {
			return nil, fmt.Errorf("%s: %s: %w", m.file, m.item, err)
		}
		prices = append(prices, found...)
	}
	return prices, nil
}

func (m metric) read(clone string) ([]cost.Price, error) {
	text, commit, date, err := published(clone, "processed/"+m.file+".json")
	if err != nil {
		return nil, err
	}
	var rates map[string]map[string]string
	if err := json.Unmarshal([]byte(text), &rates); err != nil {
		return nil, err
	}
	var prices []cost.Price
	pattern := regexp.MustCompile("^" + m.pattern + "$")
	for _, name := range slices.Sorted(maps.Keys(rates)) {
		for where, dollars := range rates[name] {
			// A database's region is followed by the size of its instance.
			where, _, _ = strings.Cut(where, " (Instance Type:")
			// A rate that does not parse is several that disagree, and AWS lists what it does not sell at zero.
			rate, _ := strconv.ParseFloat(dollars, 64)
			if rate > 0 && regionCodes[where] != "" && pattern.MatchString(name) {
				prices = append(prices, cost.Price{
					Item: pattern.ReplaceAllString(name, m.item), Region: regionCodes[where], Monthly: rate * m.periods,
					Source: "QuinnyPig/aws-price-watcher@" + commit, Date: date,
				})
			}
		}
	}
	if len(prices) == 0 {
		return nil, errors.New("no price matches")
	}
	return prices, nil
}
