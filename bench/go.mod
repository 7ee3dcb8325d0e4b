module example.com/scrim/bench

go 1.26.0

require example.com/scrim v0.0.0

replace example.com/scrim => ../
