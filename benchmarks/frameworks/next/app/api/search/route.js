import {found, listed} from '../../../catalogue';

export async function POST(request) {
  const {page, slug} = await request.json();
  return Response.json(slug ? found(slug).product : listed(page));
}
