P = dict(tile=128, halo=16, floor=0.05, power=1.0, bias=0.0, centre=0.1, cap=9.0, stiff=1.5, wmin=0.2, region=0.0, recent=3.0, area=30.0, sure=1.0, skip=2.5, stub=5,
 pull=30, share=0.5, dead=0.0, inw=0.0, faint=0.01, length=60, d0=0.8, w0=0.1, wclick=30, spow=0.7, short=4, wn=0.3, lpow=0.7, l0=0.1, lee=1.3, pc=0.3, nmax=12, own=0.5, cm=3,
 keepf=0.5, free=0.5, suspect=2.0, tsure=0.5, tnear=15, t0=0.2, euclid=0.5, tm=2.0, tangle=60, tw=0.15, capk=2.0, nn=4, loopk=5, loop0=30, major=0.6, keep2=0.8, km=3, calm=0.1, sliver=2.0, pf=0.1, coarse=0, flip=0, sharp=1.0)
