package app

var leaveRoutes = []route{}
