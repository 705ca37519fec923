from types import SimpleNamespace
ATTACHED=512
P = SimpleNamespace(k1=0.7, L=50, lp=0.5, quoted=0.5, heading=2, title=0.5, eps=0.005, dp=1.0, ip=1.0, keys=14, short=30, spelt=16,
 broad=0.5, beta=0.7, l2=1.3, l3=1.3, l4=1.0, gen=0.7, solo=0.7, solo1=2, lam=0.8, floor=0.25, parts=3, close=0.3, verb=0.8, lenp=0.0, sumw=0.8, lone=0.5,prior=1.0)
