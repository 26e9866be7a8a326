package policy

import (
	"math"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/cairn/cairn/state/resource"
)

func openAdminPorts(in *inspection) {
	switch in.URN.Type().Short() {
	case "aws.ec2.SecurityGroup", "aws.ec2.DefaultSecurityGroup":
		for _, rule := range in.each(in.Inputs, "ingress") {
			in.reportOpenPorts(in.awsPorts(rule, "protocol"), rule, "cidrBlocks", "ipv6CidrBlocks")
		}
	case "aws.ec2.SecurityGroupRule":
		if in.get(in.Inputs, "type").Text() == "ingress" {
			in.reportOpenPorts(in.awsPorts(in.Inputs, "protocol"), in.Inputs, "cidrBlocks", "ipv6CidrBlocks")
		}
	case "aws.vpc.SecurityGroupIngressRule":
		in.reportOpenPorts(in.awsPorts(in.Inputs, "ipProtocol"), in.Inputs, "cidrIpv4", "cidrIpv6")
	case "hcloud.Firewall":
		for _, rule := range in.each(in.Inputs, "rules") {
			if in.get(rule, "direction").Text() == "in" {
				in.reportOpenPorts(in.portRanges(rule, "port"), rule, "sourceIps")
			}
		}
	case "digitalocean.Firewall":
		for _, rule := range in.each(in.Inputs, "inboundRules") {
			in.reportOpenPorts(in.portRanges(rule, "portRange"), rule, "sourceAddresses")
		}
	case "gcp.compute.Firewall":
		for _, allow := range in.each(in.Inputs, "allows") {
			if in.get(in.Inputs, "direction").Text() != "EGRESS" && !in.get(in.Inputs, "disabled").IsTrue() {
				in.reportOpenPorts(in.portRanges(allow, "ports"), in.Inputs, "sourceRanges")
			}
		}
	}
}

// portRange is a range of TCP ports.
type portRange struct{ from, to int }

var everyPort = []portRange{{0, math.MaxUint16}}

// reportOpenPorts reports the administration ports within ranges, if the rule's sources take in the whole internet.
func (in *inspection) reportOpenPorts(ranges []portRange, rule resource.Value, sources ...string) {
	for _, port := range in.each(in.Config, "ports") {
		n := int(port.Float())
		if !slices.ContainsFunc(ranges, func(s portRange) bool { return s.from <= n && n <= s.to }) {
			continue
		}
		for _, source := range in.each(rule, sources...) {
			// Two halves of the internet are the whole of it.
			if prefix, err := netip.ParsePrefix(strings.TrimSpace(source.Text())); err == nil && prefix.Bits() <= 1 {
				in.report("port %d is open to %s", n, source)
			}
		}
	}
}

// protocol reports whether a rule is for every protocol, or else for TCP.
func (in *inspection) protocol(rule resource.Value, name string) (every, tcp bool) {
	text := strings.ToLower(in.get(rule, name).Text())
	return text == "-1" || text == "all", text == "tcp" || text == "6"
}

func (in *inspection) awsPorts(rule resource.Value, protocol string) []portRange {
	every, tcp := in.protocol(rule, protocol)
	if every {
		return everyPort
	}
	if !tcp {
		return nil
	}
	return parsePortRange(in.get(rule, "fromPort").Text() + "-" + in.get(rule, "toPort").Text())
}

// portRanges reads ports that are written as "22", "1-1024" or "any". A rule that names none is for all.
func (in *inspection) portRanges(rule resource.Value, name string) []portRange {
	if every, tcp := in.protocol(rule, "protocol"); !every && !tcp {
		return nil
	}
	if rule.Field(name).IsEmpty() {
		return everyPort
	}
	var ranges []portRange
	for _, ports := range in.each(rule, name) {
		if slices.Contains([]string{"any", "all", "0"}, ports.Text()) {
			return everyPort
		}
		ranges = append(ranges, parsePortRange(ports.Text())...)
	}
	return ranges
}

func parsePortRange(text string) []portRange {
	first, last, ranged := strings.Cut(text, "-")
	if !ranged {
		last = first
	}
	from, err1 := strconv.Atoi(strings.TrimSpace(first))
	to, err2 := strconv.Atoi(strings.TrimSpace(last))
	if err1 != nil || err2 != nil {
		return nil
	}
	return []portRange{{from, to}}
}
