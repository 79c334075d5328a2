package kimctl

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/kimctl/term"
	"github.com/kyma-project/kim/internal/sheet"
	"github.com/kyma-project/kim/internal/view"
)

func (a *app) auditCommand() *cobra.Command {
	var live bool
	command := &cobra.Command{
		Use:   "audit [NAME... | -l SELECTOR | FILTERS]",
		Short: "List each cluster's administrators, logins, ACL, audit log and the age of its certificate authorities",
		Long: `List each cluster's administrators, logins, ACL, audit log and the age of its certificate authorities.

Exit code: 0 the list is complete, 3 something could not be read, 1 any other error.`,
		ValidArgsFunction: a.completeNames,
		RunE: func(command *cobra.Command, names []string) error {
			if err := a.checkChoice("audit", names, len(names) == 0); err != nil {
				return err
			}
			return a.audit(command.Context(), names, live)
		},
	}
	command.Flags().BoolVar(&live, "live", false, "Also ask each cluster who else is bound to cluster-admin; this needs the right to read the kubeconfig Secrets")
	a.bindFormatOrCSV(command)
	a.bindFilters(command)
	return command
}

func (a *app) audit(ctx context.Context, names []string, live bool) error {
	runtimes, err := a.chosen(ctx, names)
	if err != nil {
		return err
	}
	bar, now := a.err.NewProgress("Asking the clusters", len(runtimes)), time.Now()
	report, err := a.client.Facts.Audit(ctx, runtimes, a.client.Sources(), facts.AuditOptions{Live: live, Asked: bar.Step}, now)
	bar.End()
	if err != nil {
		return err
	}
	if a.format == csvFormat {
		err = printAuditSheet(a.out, report, live, now)
	} else {
		err = a.print(report, func(s *term.Screen, wide bool) { printAudit(s, report, live, wide, now) })
	}
	if err != nil || report.Complete() {
		return err
	}
	for _, note := range report.Notes {
		a.warn(note)
	}
	return &exit{code: exitNotChecked, message: "the audit is not complete"}
}

// auditCells are a cluster's, each as a list. What is not known is never shown as "none".
type auditCells struct {
	administrators, logins, acl, others []string
	auditLog, caAge, caSince            string
}

func auditCellsOf(c view.Audited, now time.Time) auditCells {
	const unknown, notBuilt = "<unknown>", "<not built>"
	orNone := func(items []string) []string {
		if len(items) == 0 {
			return []string{"<none>"}
		}
		return items
	}
	var logins []string
	for _, login := range c.Logins {
		logins = append(logins, login.String())
	}
	if c.MayLackLogins {
		logins = append(logins, unknown)
	}
	cells := auditCells{administrators: orNone(c.Administrators), logins: orNone(logins), acl: []string{unknown}, others: []string{notBuilt}, auditLog: unknown, caAge: unknown, caSince: unknown}
	if !c.Provisioned {
		cells.acl, cells.auditLog, cells.caAge, cells.caSince = []string{notBuilt}, notBuilt, notBuilt, notBuilt
	}
	if g := c.InGarden; g != nil {
		cells.acl, cells.auditLog = orNone(g.ACL), cmp.Or(g.AuditTenant, "<none>")
		if !g.CASince.IsZero() {
			cells.caAge, cells.caSince = view.Span(g.CASince, now), g.CASince.Format(time.RFC3339)
		}
	}
	if inside := c.InCluster; inside != nil && inside.Problem != "" {
		cells.others = []string{unknown + " " + inside.Problem}
	} else if inside != nil {
		cells.others = orNone(inside.OtherAdministrators)
	}
	return cells
}

// printAudit has only the issuers of the logins, unless it is wide.
func printAudit(s *term.Screen, report view.Audit, live, wide bool, now time.Time) {
	header := "NAME ADMINISTRATORS LOGINS ACL AUDIT-LOG CA-AGE"
	if live {
		header += " OTHER-ADMINISTRATORS"
	}
	s.Table(header, rowsOf(report.Clusters, func(c view.Audited) []any {
		cells := auditCellsOf(c, now)
		for i := 0; !wide && i < len(c.Logins); i++ {
			cells.logins[i] = strings.TrimPrefix(c.Logins[i].Issuer, "https://")
		}
		row := []any{c.Name, firstNames(cells.administrators, wide), firstNames(cells.logins, wide), firstNames(cells.acl, wide), cells.auditLog, cells.caAge}
		if live {
			row = append(row, strings.Join(cells.others, ", "))
		}
		return row
	}))
}

func printAuditSheet(s *term.Screen, report view.Audit, live bool, now time.Time) error {
	header := strings.Fields("name shoot globalAccount subaccount administrators logins acl auditLog caSince caAge")
	if live {
		header = append(header, "otherAdministrators")
	}
	if err := s.Sheet(header); err != nil {
		return err
	}
	for _, c := range report.Clusters {
		cells, list := auditCellsOf(c, now), func(items []string) string { return strings.Join(items, " | ") }
		record := []string{c.Name, c.Shoot, c.Account, c.Subaccount, list(cells.administrators), list(cells.logins), list(cells.acl), cells.auditLog, cells.caSince, cells.caAge, list(cells.others)}
		for i, cell := range record {
			record[i] = sheet.AsText(cell)
		}
		if err := s.Sheet(record[:len(header)]); err != nil {
			return err
		}
	}
	return nil
}
