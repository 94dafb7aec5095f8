export const metadata = {title: 'Lamps'};

export default function Layout({children}) {
  return <html lang="en"><body><main>{children}</main><footer>Lamps since 1987</footer></body></html>;
}
