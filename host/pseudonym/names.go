package pseudonym

// The words are invented or rare, so that a reader does not take a synthetic
// name for a real one. Changing a list changes every stored case's names.
var (
	givenNames = [64]string{
		"Adrel", "Aliven", "Ansa", "Arlith", "Avren", "Belwyn", "Brenlo", "Bryda",
		"Caldre", "Carrow", "Cevin", "Corlin", "Darrin", "Delwen", "Dorel", "Drevan",
		"Edrin", "Elvan", "Emlin", "Evrel", "Farlen", "Fenna", "Ferrin", "Galwen",
		"Garlo", "Halden", "Harlin", "Hesper", "Idrel", "Ilven", "Isolen", "Jarrin",
		"Jessel", "Jorvan", "Kelda", "Kestin", "Korrel", "Larkin", "Lisel", "Lorvan",
		"Maren", "Merrin", "Morlen", "Nerin", "Norvel", "Odrin", "Orlen", "Osmer",
		"Perrin", "Quillon", "Ravel", "Renlo", "Rovin", "Sarrel", "Selwin", "Sorrel",
		"Tavren", "Tervin", "Ulmer", "Varrin", "Velda", "Wendel", "Yarrow", "Zerin",
	}
	surnameStarts = [32]string{
		"Alder", "Amber", "Bracken", "Brindle", "Cinder", "Clover", "Dapple", "Ember",
		"Fallow", "Fennel", "Gorse", "Harrow", "Hazel", "Heron", "Juniper", "Kestrel",
		"Lark", "Linnet", "Mallow", "Nettle", "Osier", "Pebble", "Plover", "Quill",
		"Rowan", "Sedge", "Tansy", "Teasel", "Thistle", "Umber", "Vetch", "Wren",
	}
	surnameEnds = [16]string{
		"beck", "bourne", "combe", "croft", "dene", "fell", "garth", "holm",
		"hythe", "mere", "shaw", "stead", "thorpe", "vale", "wick", "wold",
	}
	trades = [8]string{"Group", "Holdings", "Industries", "Partners", "Services", "Supplies", "Trading", "Works"}
)

// The tag takes a digest's first five bytes, so the words take later ones.
func (d digest) personName() string {
	return givenNames[d[5]%64] + " " + surnameStarts[d[6]%32] + surnameEnds[d[7]%16] + " (" + d.tag() + ")"
}

func (d digest) organisationName() string {
	return surnameStarts[d[6]%32] + surnameEnds[d[7]%16] + " " + trades[d[5]%8] + " (" + d.tag() + ")"
}
