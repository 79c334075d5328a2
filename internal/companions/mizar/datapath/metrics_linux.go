package datapath

import "github.com/prometheus/client_golang/prometheus"

var (
	passed  = prometheus.NewDesc("mizar_packets_total", "Packets by what this node did with them.", []string{"action"}, nil)
	dropped = prometheus.NewDesc("mizar_dropped_packets_total", "Packets that this node dropped.", []string{"reason"}, nil)
)

var series = [bpfCounterCOUNTERS]struct {
	metric *prometheus.Desc
	label  string
}{
	bpfCounterCOUNT_DELIVERED:          {passed, "delivered"},
	bpfCounterCOUNT_SENT_DIRECT:        {passed, "sent_direct"},
	bpfCounterCOUNT_SENT_TO_BOUNCER:    {passed, "sent_to_bouncer"},
	bpfCounterCOUNT_SENT_TO_DIVIDER:    {passed, "sent_to_divider"},
	bpfCounterCOUNT_BOUNCED:            {passed, "bounced"},
	bpfCounterCOUNT_DIVIDED:            {passed, "divided"},
	bpfCounterCOUNT_RETURNED:           {passed, "returned"},
	bpfCounterDROP_UNKNOWN_INTERFACE:   {dropped, "unknown_interface"},
	bpfCounterDROP_FORGED_SOURCE:       {dropped, "forged_source"},
	bpfCounterDROP_MALFORMED:           {dropped, "malformed"},
	bpfCounterDROP_UNSUPPORTED:         {dropped, "unsupported"},
	bpfCounterDROP_TOO_BIG:             {dropped, "too_big"},
	bpfCounterDROP_NO_ROUTE:            {dropped, "no_route"},
	bpfCounterDROP_UNKNOWN_DESTINATION: {dropped, "unknown_destination"},
	bpfCounterDROP_REWRITE_FAILED:      {dropped, "rewrite_failed"},
	bpfCounterCOUNT_PROBED:             {passed, "probed"},
	bpfCounterDROP_UNKNOWN_SENDER:      {dropped, "unknown_sender"},
	bpfCounterDROP_FOREIGN_VPC:         {dropped, "foreign_vpc"},
	bpfCounterDROP_TOO_BIG_FOR_PATH:    {dropped, "too_big_for_path"},
	bpfCounterDROP_NO_BACKEND:          {dropped, "no_backend"},
	bpfCounterDROP_NO_PORT:             {dropped, "no_port"},
}

// Describe implements prometheus.Collector.
func (d *Datapath) Describe(descriptions chan<- *prometheus.Desc) {
	descriptions <- passed
	descriptions <- dropped
}

// Collect reads the programs' counters.
func (d *Datapath) Collect(metrics chan<- prometheus.Metric) {
	for counter := range bpfCounterCOUNTERS {
		s := series[counter]
		var perCPU []uint64
		if err := d.objects.Counters.Lookup(counter, &perCPU); err != nil {
			metrics <- prometheus.NewInvalidMetric(s.metric, err)
			continue
		}
		var sum uint64
		for _, packets := range perCPU {
			sum += packets
		}
		metrics <- prometheus.MustNewConstMetric(s.metric, prometheus.CounterValue, float64(sum), s.label)
	}
}
