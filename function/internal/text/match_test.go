package text

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/rellab-db/rellab/vector"
)

func randomText(random *rand.Rand, most int, pieces ...string) string {
	var text strings.Builder
	for range random.IntN(most + 1) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func TestLikeAgreesWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 2000 {
		source := randomText(random, 5, "%", "%", "_", "a", "ab", "é")
		pattern, _ := new(likeParser).parse(source, "")
		oracle := regexp.MustCompile("^" + strings.NewReplacer("%", ".*", "_", ".").Replace(source) + "$")
		texts, truths := vector.New(vector.Text, 40), make([]int64, 40)
		for row := range truths {
			texts.SetText(row, randomText(random, 6, "a", "b", "é"))
		}
		pattern.matchAll(truths, texts)
		for row, truth := range truths {
			if text := texts.Text(row); (truth == 1) != oracle.MatchString(text) {
				t.Fatalf("%q LIKE %q gives %d", text, source, truth)
			}
		}
	}
}
