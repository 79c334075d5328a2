// Package datapath loads Mizar's eBPF programs, fills their maps, and gives pods their interfaces. All of that stays
// in the kernel when the process ends, and the next one takes it over. It exists on Linux only.
package datapath
