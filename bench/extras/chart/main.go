// Chart reads the output of "go run ./bench offload -benchstat", and writes its offload figures as SVG.
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"regexp"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

func main() {
	figures, err := io.ReadAll(os.Stdin)
	if err == nil {
		err = chart(os.Stdout, string(figures))
	}
	if err != nil {
		log.Fatal(err)
	}
}

var (
	figure = regexp.MustCompile(`(?m)^BenchmarkOffload/(.+)/type=(\w+)/n=(\d+)/on=(\S+) \d+ (\S+) ns/op`)
	card   = regexp.MustCompile(`(?m)^gpu: (.*)`)
)

var paths = []struct{ name, label string }{
	{"gpu-resident", "GPU, resident"}, {"gpu-pinned", "GPU, pinned slices"}, {"gpu-host", "GPU, Go slices"},
	{"all-cores", "CPU, all cores"}, {"one-core", "CPU, one core"},
}

// chart draws a panel for each function and type.
func chart(out io.Writer, figures string) error {
	var titles []string
	points := map[[2]string]plotter.XYs{}
	for _, m := range figure.FindAllStringSubmatch(figures, -1) {
		title := m[1] + ", " + m[2]
		if !slices.Contains(titles, title) {
			titles = append(titles, title)
		}
		n, _ := strconv.ParseFloat(m[3], 64)
		nanoseconds, _ := strconv.ParseFloat(m[5], 64)
		points[[2]string{title, m[4]}] = append(points[[2]string{title, m[4]}], plotter.XY{X: n, Y: n / nanoseconds})
	}
	gpu := card.FindStringSubmatch(figures)
	if titles == nil || gpu == nil {
		return errors.New("the input has no offload figures")
	}

	const margin = vg.Inch / 5
	canvas := vgsvg.New(vg.Length(len(titles))*5*vg.Inch, 4.2*vg.Inch)
	for i, title := range titles {
		p := plot.New()
		p.Title.Text, p.X.Label.Text, p.Y.Label.Text = title+" ("+gpu[1]+")", "elements", "billion elements a second"
		p.X.Scale, p.Y.Scale = plot.LogScale{}, plot.LogScale{}
		p.X.Tick.Marker, p.Y.Tick.Marker = plot.TickerFunc(sizeTicks), plot.LogTicks{Prec: -1}
		p.Legend.Top, p.Legend.Left = true, true
		p.Add(plotter.NewGrid())
		for j, path := range paths {
			line, err := plotter.NewLine(points[[2]string{title, path.name}])
			if err != nil {
				return err
			}
			line.Color, line.Width = plotutil.DarkColors[j], 1.5
			p.Add(line)
			p.Legend.Add(path.label, line)
		}
		panel := draw.Tiles{Rows: 1, Cols: len(titles), PadX: margin, PadLeft: margin, PadRight: margin, PadTop: margin, PadBottom: margin}.At(draw.New(canvas), i, 0)
		p.Draw(panel)
	}
	_, err := canvas.WriteTo(out)
	return err
}

func sizeTicks(_, _ float64) (ticks []plot.Tick) {
	for power := 10; power < 40; power += 2 {
		ticks = append(ticks, plot.Tick{Value: float64(uint64(1) << power), Label: fmt.Sprintf("%d%c", 1<<(power%10), "KMG"[power/10-1])})
	}
	return ticks
}
