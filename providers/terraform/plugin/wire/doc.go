// Package wire holds the protocol buffer messages of Terraform's plugin protocols 5 and 6.
package wire

//go:generate protoc --go_out=. --go_opt=paths=source_relative tfplugin.proto
